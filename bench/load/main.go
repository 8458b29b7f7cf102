// Command load starts an HTTP server, keeps it busy over loopback, and reports failed requests, throughput, latency and
// the server's resident memory as time passes.
//
//	go run ./bench/load -duration 1m -- bin/bromo -cp "$jars" bench/load/Shop.java
//
// The server prints the port that it listens on, at 127.0.0.1, as its first line. A request fails unless its status is
// 200 and its body is that of the first answer to the same request.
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

func (t trial) run(ctx context.Context, command []string, out io.Writer) error {
	if len(command) == 0 || t.connections < 1 || t.rate < 0 || t.every <= 0 || t.duration <= 0 {
		return errors.New("give a server's command after --, and positive numbers; -help lists them")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	server := exec.CommandContext(ctx, command[0], command[1:]...)
	server.Stderr = os.Stderr
	output, err := server.StdoutPipe()
	if err == nil {
		err = server.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		stop()
		_ = server.Wait() // it has been killed
	}()
	var port uint16
	if _, err := fmt.Fscanln(bufio.NewReader(output), &port); err != nil {
		return fmt.Errorf("the server printed no port: %w", err)
	}
	go func() { _, _ = io.Copy(os.Stderr, output) }()
	return t.measure(ctx, fmt.Sprintf("127.0.0.1:%d", port), server.Process.Pid, out)
}

func (t trial) measure(ctx context.Context, address string, pid int, out io.Writer) error {
	requests, err := learn(address, strings.Split(t.requests, ","))
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	var recent tally
	for i := range t.connections {
		c := client{address: address, due: time.Now()}
		if t.rate > 0 {
			gap := time.Second / time.Duration(t.rate)
			c.period, c.due = gap*time.Duration(t.connections), c.due.Add(gap*time.Duration(i))
		}
		clients.Go(func() { c.run(ctx, requests, &recent) })
	}

	fmt.Fprintf(out, "%8s %8s %11s %8s %12s\n", "time", "failed", "requests/s", "p99 ms", "resident MB")
	report := func(label any, c counts, length time.Duration) {
		fmt.Fprintf(out, "%8v %8d %11.0f %8.2f %12d\n", label, c.failed, float64(c.answered)/length.Seconds(), 1000*c.percentile(99).Seconds(), residentMB(pid))
	}
	var total, warmUp counts
	start := time.Now()
	for elapsed := time.Duration(0); elapsed < t.warmUp+t.duration; {
		sum, end := &total, t.warmUp+t.duration
		if elapsed < t.warmUp {
			sum, end = &warmUp, t.warmUp
		}
		length := min(t.every, end-elapsed)
		elapsed += length
		select {
		case <-time.After(time.Until(start.Add(elapsed))):
		case <-ctx.Done():
			return ctx.Err()
		}
		latest := recent.take()
		sum.add(latest)
		report(elapsed, latest, length)
	}
	report("total", total, t.duration)
	if total.add(warmUp); total.failed > 0 {
		return fmt.Errorf("%d requests failed, one with: %w", total.failed, total.failure)
	}
	return nil
}

// residentMB returns zero for a process that has ended.
func residentMB(pid int) int {
	var size, resident int
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	_, _ = fmt.Sscan(string(text), &size, &resident)
	return resident * os.Getpagesize() >> 20
}
