package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestPercentile(t *testing.T) {
	var all tally
	for i := range 1000 {
		all.record(time.Duration(i+1)*time.Millisecond, nil)
	}
	if got := all.percentile(99); got < 990*time.Millisecond || got > 1015*time.Millisecond {
		t.Errorf("the 99th percentile of 1 to 1000 ms is %v", got)
	}
}

func TestChangedAnswersFail(t *testing.T) {
	var served atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/echo" {
			fmt.Fprint(w, string(body))
		} else {
			fmt.Fprint(w, served.Add(1))
		}
	}))
	defer server.Close()
	for requests, fails := range map[string]bool{"/echo+10,/echo": false, "/count": true} {
		brief := trial{requests: requests, connections: 2, duration: 500 * time.Millisecond, every: time.Second, rate: 100}
		var out strings.Builder
		if err := brief.measure(t.Context(), server.Listener.Addr().String(), os.Getpid(), &out); (err != nil) != fails {
			t.Errorf("%s: %v\n%s", requests, err, &out)
		}
	}
}
