package repl

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// screen is the user's side of a pseudo-terminal in which a REPL runs.
type screen struct {
	*testing.T
	pty    *os.File
	unread string
	wait   func() error
}

func openScreen(t *testing.T, args ...string) *screen {
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(err)
	s := &screen{T: t, pty: os.NewFile(uintptr(fd), "pty")}
	t.Cleanup(func() { _ = s.pty.Close() })
	must(unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	must(err)
	tty, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(err)
	command := self(t.Context(), "repl", args...)
	command.Stdin, command.Stdout, command.Stderr = tty, tty, tty
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	must(command.Start())
	must(tty.Close())
	s.wait = command.Wait
	s.expect("bromo> ")
	return s
}

// expect reads up to the end of some text, and returns what came before it.
func (s *screen) expect(text string) string {
	s.Helper()
	buffer := make([]byte, 4096)
	_ = s.pty.SetReadDeadline(time.Now().Add(40 * time.Second)) // only so that a failure says what it saw
	for {
		if before, after, found := strings.Cut(s.unread, text); found {
			s.unread = after
			return before
		}
		n, err := s.pty.Read(buffer)
		if s.unread += string(buffer[:n]); err != nil {
			s.Fatalf("no %q in %q: %v", text, s.unread[max(len(s.unread)-1000, 0):], err)
		}
	}
}

// press types keys, and waits for each of the answers.
func (s *screen) press(keys string, answers ...string) {
	s.Helper()
	if _, err := s.pty.WriteString(keys); err != nil {
		s.Fatal(err)
	}
	for _, answer := range answers {
		s.expect(answer)
	}
}

func (s *screen) leave() {
	s.Helper()
	s.press("\x04")
	if err := s.wait(); err != nil {
		s.Error(err)
	}
}

const (
	prompt   = "bromo> "
	editing  = "\x1b[?2004h" // the editor asks for pastes to be marked
	controlC = "\x03"
	up       = "\x1b[A"
)

func TestEditing(t *testing.T) {
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	s := openScreen(t)
	s.press("int price = 40\r", "price ==> 40", prompt)
	s.press("pri\t * 3\r", "$2 ==> 120", prompt)
	s.press(up+"\x7f4\r", "$3 ==> 160", prompt)
	s.press("Integer.M\t", "MAX_VALUE", "MIN_VALUE")
	s.press("A\t\r", "==> 2147483647", prompt)
	s.press("int f() {\r", "...> ")
	s.press("forgotten"+controlC, prompt)
	s.press("\x1b[200~int\tf() {\r\treturn 7;\r}\x1b[201~\r", "created method f()", prompt)
	s.press("IO.readln(\"na\" + \"me? \")\r", "name? ", editing)
	s.press("secret\r", `==> "secret"`, prompt)
	s.press("System.console().readPassword().length\r", "length", editing)
	if s.press("secret\r"); strings.Contains(s.expect("==> 6"), "secret") {
		t.Error("a password is shown")
	}
	s.expect(prompt)
	s.press("f()\r", "==> 7", prompt)
	s.leave()

	file := filepath.Join(state, "bromo", "repl-history")
	if info, err := os.Stat(file); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history file: %v, %v", info, err)
	}
	if history := read(t, file); strings.Contains(history, "secret") || strings.Contains(history, "forgotten") {
		t.Errorf("the history has too much:\n%s", history)
	}
	s = openScreen(t)
	s.press(up, "f()")
	s.press(controlC, prompt)
	s.leave()
}

func TestControlC(t *testing.T) {
	for _, execution := range []string{"-Xint", "-Xbatch", "-R--stress=gc,stack,deopt"} {
		t.Run(execution, func(t *testing.T) {
			s := openScreen(t, execution)
			s.press("int kept = 5; var queue = new LinkedBlockingQueue<Integer>(); var lock = new Object()\r", prompt)
			s.press("void go() { System.out.println(\"go\" + \"ing\"); }\r", prompt)
			s.press("long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\r", prompt)
			for _, endless := range []string{
				"go(); while (true) {}",
				"synchronized (lock) { for (long i = 0; ; i++) if (i == 3_000_000) go(); }",
				"fib(25); go(); fib(100);",
				"go(); while (true) try { Thread.sleep(100_000); } catch (InterruptedException e) {}",
				"go(); Stream.iterate(1, n -> n + 1).count();",
				"for (int i = 0; ; i++) if (System.out.printf(\"\") != null && i == 20_000) go();",
				"go(); queue.take();",
				"go(); synchronized (lock) { lock.wait(); }",
				"go(); new CompletableFuture<>().join();",
				"try (var s = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) { go(); s.accept(); }",
			} {
				s.press("{ "+endless+" }\r", "going")
				s.press(controlC, "|  Stopped.\r\n", prompt)
			}
			s.press("{ go(); System.in.read(); }\r", "going", editing)
			s.press(controlC, "|  Stopped.\r\n", prompt)
			s.press("queue.put(2); queue.take() * kept + \" \" + Thread.holdsLock(lock) + Thread.interrupted()\r", `==> "10 falsefalse"`, prompt)
			s.press("while (true) try { go(); while (true) {} } catch (Throwable t) { while (true) try { Thread.sleep(9999); } catch (Error e) {} }\r", "going")
			s.press(controlC, "left behind", prompt)
			s.press("kept + Thread.currentThread().getName()\r", `==> "5main"`, prompt)
			s.leave()
		})
	}
}
