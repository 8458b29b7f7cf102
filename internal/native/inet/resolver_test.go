package inet

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"testing"
)

// answer replies to a query (RFC 1035, 4.1). It knows both.test, fails on broken.test, and denies all other names.
func answer(query []byte) []byte {
	const headerSize, flagsAt, codeAt, answersAt, additionalAt = 12, 2, 3, 7, 11
	const typeA, serverFailure, noSuchName, recursionAvailable = 1, 2, 3, 0x80
	nameEnd := headerSize + bytes.IndexByte(query[headerSize:], 0) + 1
	reply, kind := slices.Clone(query[:nameEnd+4]), query[nameEnd+1]
	reply[flagsAt], reply[codeAt], reply[additionalAt] = reply[flagsAt]|0x80, recursionAvailable, 0
	switch string(query[headerSize:nameEnd]) {
	case "\x04both\x04test\x00":
		address := netip.IPv6Loopback().AsSlice()
		if kind == typeA {
			address = []byte{127, 0, 0, 1}
		}
		record := append([]byte{0xC0, headerSize, 0, kind, 0, 1, 0, 0, 0, 60, 0, byte(len(address))}, address...)
		reply[answersAt] = 2
		return slices.Concat(reply, record, record)
	case "\x06broken\x04test\x00":
		reply[codeAt] |= serverFailure
	default:
		reply[codeAt] |= noSuchName
	}
	return reply
}

func TestResolve(t *testing.T) {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for query := make([]byte, 1500); ; {
			n, client, err := server.ReadFrom(query)
			if err != nil {
				return
			}
			_, _ = server.WriteTo(answer(query[:n]), client) // the client asks again
		}
	}()
	resolver := &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", server.LocalAddr().String())
	}}
	for _, c := range []struct {
		name   string
		policy int32
		want   string
	}{
		{"both.test.", wantIPv4 | wantIPv6 | ipv4First, "[127.0.0.1 ::1]"},
		{"both.test.", wantIPv4 | wantIPv6 | ipv6First, "[::1 127.0.0.1]"},
		{"both.test.", wantIPv4, "[127.0.0.1]"},
		{"both.test.", wantIPv6, "[::1]"},
		{"missing.test.", wantIPv4, "missing.test.: Name or service not known"},
		{"broken.test.", wantIPv4, "broken.test.: Temporary failure in name resolution"},
	} {
		if got := fmt.Sprint(resolve(resolver, c.name, c.policy)); !strings.Contains(got, c.want) {
			t.Errorf("%s under policy %d gives %s, want %s", c.name, c.policy, got, c.want)
		}
	}
}
