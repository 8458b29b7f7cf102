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
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); r.URL.Path == "/echo" {
			fmt.Fprint(w, string(body))
		} else {
			fmt.Fprint(w, served.Add(1))
		}
	}))
	defer site.Close()
	for requests, fails := range map[string]bool{"/echo+10,/echo": false, "/count": true} {
		brief := trial{requests: requests, connections: 2, duration: 500 * time.Millisecond, every: time.Second, rate: 100}
		var out strings.Builder
		if err := brief.measure(t.Context(), []*server{{address: site.Listener.Addr().String(), pid: os.Getpid()}}, &out); (err != nil) != fails {
			t.Errorf("%s: %v\n%s", requests, err, &out)
		}
	}
}

func TestServersTakeTurns(t *testing.T) {
	var last, changes atomic.Int64
	var servers []*server
	for i := range int64(2) {
		site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			if last.Swap(i) != i {
				changes.Add(1)
			}
		}))
		defer site.Close()
		servers = append(servers, &server{address: site.Listener.Addr().String()})
	}
	brief := trial{requests: "/", connections: 2, duration: 2 * turn, every: time.Minute, rate: 100}
	if err := brief.measure(t.Context(), servers, io.Discard); err != nil {
		t.Fatal(err)
	}
	if got := changes.Load(); got != 5 { // one as the answers are learned, and one for each turn
		t.Errorf("the load changes servers %d times", got)
	}
}

func TestBacklogOutlastsReports(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { time.Sleep(20 * time.Millisecond) }))
	defer site.Close()
	s := &server{address: site.Listener.Addr().String()}
	brief := trial{requests: "/", connections: 1, duration: time.Second, every: 100 * time.Millisecond, rate: 1000}
	if err := brief.measure(t.Context(), []*server{s}, io.Discard); err != nil {
		t.Fatal(err)
	}
	if got := s.total.percentile(99); got < 700*time.Millisecond {
		t.Errorf("a server that falls a second behind has a 99th percentile of %v", got)
	}
}

func TestShortTurnsReachEveryRequest(t *testing.T) {
	var served atomic.Int64
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/second" {
			served.Add(1)
		}
	}))
	defer site.Close()
	brief := trial{requests: "/first,/second", connections: 1, duration: 2 * time.Second, every: 200 * time.Millisecond, rate: 2}
	if err := brief.measure(t.Context(), []*server{{address: site.Listener.Addr().String()}}, io.Discard); err != nil {
		t.Fatal(err)
	}
	if served.Load() < 2 {
		t.Error("the second request is made only to learn its answer")
	}
}
