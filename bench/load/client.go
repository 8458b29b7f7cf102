package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"
)

const timeLimit = 30 * time.Second

// request is kept as bytes, since the generator shares the processors with the server.
type request struct{ message, answer []byte }

// learn makes the requests, and asks the server for each one's answer.
func learn(address string, specs []string) (requests []request, err error) {
	c := client{address: address}
	defer c.hangUp()
	for _, spec := range specs {
		method, size := http.MethodGet, 0
		path, sizeText, posts := strings.Cut(spec, "+")
		if posts {
			if size, err = strconv.Atoi(sizeText); err != nil || size < 0 {
				return nil, fmt.Errorf("%s: no size follows the +", spec)
			}
			method = http.MethodPost
		}
		message := fmt.Appendf(nil, "%s %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n%s", method, path, address, size, strings.Repeat("x", size))
		if err := c.exchange(message); err != nil {
			return nil, fmt.Errorf("%s: %w", spec, err)
		}
		requests = append(requests, request{message, bytes.Clone(c.body.Bytes())})
	}
	return requests, nil
}

// client makes one request at a time, on a connection that it keeps for as long as the server does.
type client struct {
	address string
	sent    int // in all runs, so that short ones get round to every request
	// Each request is due at a time. Its latency counts from then, so a stall is charged for all that it delays.
	period   time.Duration // zero if each is due when the last ends
	untilDue time.Duration // from the start of the next run; negative if the last left a backlog

	connection net.Conn
	reader     *bufio.Reader
	body       bytes.Buffer
}

func (c *client) run(ctx context.Context, requests []request, results *tally) {
	defer c.hangUp()
	due := time.Now().Add(c.untilDue)
	end, _ := ctx.Deadline()
	for ; ctx.Err() == nil && due.Before(end); c.sent++ {
		time.Sleep(time.Until(due))
		r := requests[c.sent%len(requests)]
		err := c.exchange(r.message)
		if err == nil && !bytes.Equal(c.body.Bytes(), r.answer) {
			err = errors.New("the answer has changed")
		}
		now := time.Now()
		results.record(now.Sub(due), err)
		if due = due.Add(c.period); c.period == 0 {
			due = now
		}
	}
	if c.period != 0 {
		<-ctx.Done()
		c.untilDue = time.Until(due)
	}
}

func (c *client) exchange(message []byte) (err error) {
	reusable := false
	defer func() {
		if !reusable {
			c.hangUp()
		}
	}()
	if c.connection == nil {
		if c.connection, err = net.DialTimeout("tcp", c.address, timeLimit); err != nil {
			return err
		}
		c.reader = bufio.NewReader(c.connection)
	}
	if err := c.connection.SetDeadline(time.Now().Add(timeLimit)); err != nil {
		return err
	}
	if _, err := c.connection.Write(message); err != nil {
		return err
	}
	response, err := http.ReadResponse(c.reader, nil)
	if err != nil {
		return err
	}
	c.body.Reset()
	if _, err := c.body.ReadFrom(response.Body); err != nil {
		return err
	}
	if reusable = !response.Close; response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return nil
}

func (c *client) hangUp() {
	if c.connection != nil {
		_ = c.connection.Close() // all that matters has been read
		c.connection = nil
	}
}
