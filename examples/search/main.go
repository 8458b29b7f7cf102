// Search indexes the text files of a folder with Lucene, and answers queries over HTTP.
//
//	go run ./examples/search docs
//	curl 'http://127.0.0.1:8080/search?q=collector+AND+heap'
//
// It needs Debian's liblucene8-java, or a class path with the core and queryparser jars of Lucene 8.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"time"

	"github.com/bromo-vm/bromo"
)

const debianJars = "/usr/share/java/lucene-core-8.7.0.jar:/usr/share/java/lucene-queryparser-8.7.0.jar"

func main() {
	classPath, port := flag.String("cp", debianJars, "Lucene's jars"), flag.Int("port", 8080, "the port on 127.0.0.1, or 0 for any")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: search [-cp jars] [-port n] folder")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *classPath, *port, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, classPath string, port int, folder string) (err error) {
	vm, err := bromo.New(ctx, bromo.Config{ClassPath: filepath.SplitList(classPath)})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, vm.Close()) }()
	index, err := newIndex(ctx, vm, os.DirFS(folder))
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return err
	}
	fmt.Printf("http://%s/search?q=\n", listener.Addr())
	server := &http.Server{Handler: newHandler(index), ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// newHandler calls Java on the goroutine of each request. A query stops if it takes too long, or its client goes away.
func newHandler(index *index) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /search", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 30*time.Second)
		defer cancel()
		hits, err := index.search(ctx, r.FormValue("q"))
		if errors.Is(err, errBadQuery) {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(hits) // it fails only if the client has gone
		}
	})
	return mux
}
