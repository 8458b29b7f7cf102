package main

import (
	"bufio"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"os/exec"
	"testing"
	"time"
)

// browser is one tab of a headless Chromium that has no network, driven through the DevTools protocol on a pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	session  string
	lastID   int
	loaded   bool
	// faults are the page's uncaught exceptions and console errors, and its requests for anything but itself.
	faults []string
}

type object = map[string]any

// newBrowser skips the test if Chromium is not installed.
func newBrowser(t *testing.T) *browser {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	itsInput, commands, err := os.Pipe()
	requireNoError(t, err)
	replies, itsOutput, err := os.Pipe()
	requireNoError(t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	// The sandbox does not start as root, or in most containers.
	cmd := exec.CommandContext(ctx, chromium, "--headless", "--no-sandbox", "--disable-gpu", "--remote-debugging-pipe",
		"--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
		"--user-data-dir="+t.TempDir(), "about:blank")
	cmd.ExtraFiles = []*os.File{itsInput, itsOutput}
	requireNoError(t, cmd.Start())
	_, _ = itsInput.Close(), itsOutput.Close()
	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	t.Cleanup(func() {
		_, _ = commands.WriteString(`{"id":0,"method":"Browser.close"}` + "\x00")
		_, _ = b.replies.Discard(1 << 30) // until all its processes have closed the pipe
		_, _, _ = cmd.Wait(), commands.Close(), replies.Close()
		cancel()
	})
	target := b.call("Target.createTarget", object{"url": "about:blank"})["targetId"]
	b.session = b.call("Target.attachToTarget", object{"targetId": target, "flatten": true})["sessionId"].(string)
	for _, domain := range []string{"Page", "Runtime", "Log", "Network"} {
		b.call(domain+".enable", object{})
	}
	b.call("Network.emulateNetworkConditions", object{"offline": true, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1})
	return b
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type browserMessage struct {
	ID                    int
	Method                string
	Params, Result, Error object
}

func (b *browser) receive() (message browserMessage) {
	b.t.Helper()
	text, err := b.replies.ReadBytes(0)
	requireNoError(b.t, err)
	requireNoError(b.t, json.Unmarshal(text[:len(text)-1], &message))
	switch message.Method {
	case "Page.loadEventFired":
		b.loaded = true
	case "Runtime.exceptionThrown", "Log.entryAdded":
		b.faults = append(b.faults, string(text))
	case "Network.requestWillBeSent":
		if message.Params["type"] != "Document" {
			b.faults = append(b.faults, string(text))
		}
	}
	return message
}

func (b *browser) call(method string, params object) object {
	b.t.Helper()
	b.lastID++
	command := object{"id": b.lastID, "method": method, "params": params}
	if b.session != "" {
		command["sessionId"] = b.session
	}
	text, err := json.Marshal(command)
	requireNoError(b.t, err)
	_, err = b.commands.Write(append(text, 0))
	requireNoError(b.t, err)
	for {
		if reply := b.receive(); reply.Error != nil {
			b.t.Fatalf("%s: %v", method, reply.Error)
		} else if reply.ID == b.lastID {
			return reply.Result
		}
	}
}

func (b *browser) open(path string) {
	b.t.Helper()
	b.loaded = false
	b.call("Page.navigate", object{"url": (&url.URL{Scheme: "file", Path: path}).String()})
	for !b.loaded {
		b.receive()
	}
}

// look sets the size of the window, and whether it is "light" or "dark".
func (b *browser) look(width, height int, scheme string) {
	b.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
	b.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
}

// evaluate returns the value of an expression, as a string.
func (b *browser) evaluate(expression string) string {
	b.t.Helper()
	result := b.call("Runtime.evaluate", object{"expression": "String(" + expression + ")"})
	if result["exceptionDetails"] != nil {
		b.t.Fatalf("%s: %v", expression, result["exceptionDetails"])
	}
	return result["result"].(object)["value"].(string)
}

func (b *browser) press(keys ...string) {
	for _, key := range keys {
		code := map[string]int{"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}[key]
		text := map[string]string{"Enter": "\r"}[key]
		b.call("Input.dispatchKeyEvent", object{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text})
		b.call("Input.dispatchKeyEvent", object{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code})
	}
}

// tabTo presses Tab until the element with that id has the focus.
func (b *browser) tabTo(id string) {
	b.t.Helper()
	for range 100 {
		if b.press("Tab"); b.evaluate("document.activeElement.id") == id {
			return
		}
	}
	b.t.Fatalf("Tab does not reach #%s", id)
}
