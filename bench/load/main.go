// Command load starts an HTTP server, keeps it busy over loopback, and reports failed requests, throughput, latency and
// the server's resident memory as time passes.
//
//	go run ./bench/load -duration 1m -- bin/bromo -cp "$jars" bench/load/Shop.java
//
// Several servers, each after its own --, take short turns under the load, so that a machine whose speed drifts treats
// them alike. A server prints the port that it listens on, at 127.0.0.1, as its first line. A request fails unless its
// status is 200 and its body is that of the first answer to the same request.
package main

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

type trial struct {
	requests                string
	connections, rate       int
	warmUp, duration, every time.Duration
}

func main() {
	var t trial
	flag.StringVar(&t.requests, "requests", "/hello,/items?count=10,/items?count=200,/echo+4096", "the paths to take turns at; PATH+N posts N bytes")
	flag.IntVar(&t.connections, "connections", 32, "how many requests may be under way")
	flag.IntVar(&t.rate, "rate", 0, "requests a second; 0 is as many as the server answers")
	flag.DurationVar(&t.warmUp, "warmup", 10*time.Second, "load before the totals start")
	flag.DurationVar(&t.duration, "duration", time.Minute, "load that the totals cover")
	flag.DurationVar(&t.every, "every", 10*time.Second, "time between lines")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := t.run(ctx, flag.Args(), os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
		os.Exit(1)
	}
}

// turn is how long one of several servers has the load.
const turn = 500 * time.Millisecond

type server struct {
	address       string
	pid           int
	requests      []request
	clients       []client
	recent        tally
	warmUp, total counts
}

func (t trial) run(ctx context.Context, args []string, out io.Writer) error {
	commands := [][]string{nil}
	for _, arg := range args {
		if last := len(commands) - 1; arg == "--" {
			commands = append(commands, nil)
		} else {
			commands[last] = append(commands[last], arg)
		}
	}
	isEmpty := func(command []string) bool { return len(command) == 0 }
	if slices.ContainsFunc(commands, isEmpty) || t.connections < 1 || t.rate < 0 || t.every <= 0 || t.duration <= 0 {
		return errors.New("give a server's command after each --, and positive numbers; -help lists them")
	}
	var servers []*server
	for _, command := range commands {
		process := exec.CommandContext(ctx, command[0], command[1:]...)
		process.Stderr = os.Stderr
		output, err := process.StdoutPipe()
		if err == nil {
			err = process.Start()
		}
		if err != nil {
			return err
		}
		defer func() { _, _ = process.Process.Kill(), process.Wait() }()
		var port uint16
		if _, err := fmt.Fscanln(bufio.NewReader(output), &port); err != nil {
			return fmt.Errorf("%s printed no port: %w", command[0], err)
		}
		go func() { _, _ = io.Copy(os.Stderr, output) }()
		servers = append(servers, &server{address: fmt.Sprintf("127.0.0.1:%d", port), pid: process.Process.Pid})
	}
	return t.measure(ctx, servers, out)
}

// measure gives each server the whole warm-up and duration.
func (t trial) measure(ctx context.Context, servers []*server, out io.Writer) (err error) {
	for _, s := range servers {
		if s.requests, err = learn(s.address, strings.Split(t.requests, ",")); err != nil {
			return err
		}
		s.clients = t.newClients(s.address)
	}
	fmt.Fprintf(out, "%6s %8s %8s %11s %8s %12s\n", "server", "time", "failed", "requests/s", "p99 ms", "resident MB")
	report := func(i int, label any, c counts, length time.Duration) {
		fmt.Fprintf(out, "%6d %8v %8d %11.0f %8.2f %12d\n",
			i+1, label, c.failed, float64(c.answered)/length.Seconds(), 1000*c.percentile(99).Seconds(), residentMB(servers[i].pid))
	}
	for elapsed := time.Duration(0); elapsed < t.warmUp+t.duration; {
		warming, end := elapsed < t.warmUp, t.warmUp+t.duration
		if warming {
			end = t.warmUp
		}
		length := min(t.every, end-elapsed)
		elapsed += length
		if takeTurns(ctx, servers, length); ctx.Err() != nil {
			return ctx.Err()
		}
		for i, s := range servers {
			latest := s.recent.take()
			if report(i, elapsed, latest, length); warming {
				s.warmUp.add(latest)
			} else {
				s.total.add(latest)
			}
		}
	}
	for i, s := range servers {
		report(i, "total", s.total, t.duration)
		if s.total.add(s.warmUp); s.total.failed > 0 {
			err = errors.Join(err, fmt.Errorf("%d requests to server %d failed, one with: %w", s.total.failed, i+1, s.total.failure))
		}
	}
	return err
}

func takeTurns(ctx context.Context, servers []*server, length time.Duration) {
	step := length
	if len(servers) > 1 {
		step = turn
	}
	for left := length; left > 0; left -= step {
		for _, s := range servers {
			s.load(ctx, min(step, left))
		}
	}
}

// newClients spaces the first requests evenly.
func (t trial) newClients(address string) []client {
	clients := make([]client, t.connections)
	for i := range clients {
		clients[i].address = address
		if t.rate > 0 {
			gap := time.Second / time.Duration(t.rate)
			clients[i].period, clients[i].untilDue = gap*time.Duration(t.connections), gap*time.Duration(i)
		}
	}
	return clients
}

func (s *server) load(ctx context.Context, length time.Duration) {
	ctx, stop := context.WithTimeout(ctx, length)
	defer stop()
	var running sync.WaitGroup
	for i := range s.clients {
		running.Go(func() { s.clients[i].run(ctx, s.requests, &s.recent) })
	}
	running.Wait()
}

// residentMB returns zero for a process that has ended.
func residentMB(pid int) int {
	var size, resident int
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(text), &size, &resident)
	return resident * os.Getpagesize() >> 20
}
