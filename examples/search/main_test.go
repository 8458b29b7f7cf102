package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/bromo-vm/bromo"
)

func TestSearch(t *testing.T) {
	t.Setenv("BROMO_CACHE", t.TempDir())
	vm, err := bromo.New(t.Context(), bromo.Config{ClassPath: filepath.SplitList(debianJars)})
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("install Debian's liblucene8-java: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = vm.Close() }()
	index, err := newIndex(t.Context(), vm, fstest.MapFS{
		"ash.txt":       {Data: []byte("Ash falls on the sea of sand, ash upon ash.")},
		"deep/lava.txt": {Data: []byte("Lava and ash leave the crater in the night, and cool by the morning.")},
		"tea.txt":       {Data: []byte("Thé grows below the volcano. \xff")},
	})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(newHandler(index))
	defer server.Close()
	var clients sync.WaitGroup
	for query, want := range map[string]string{
		"ash": "200 [ash.txt deep/lava.txt]", "ash AND crater": "200 [deep/lava.txt]", `"sea of sand"`: "200 [ash.txt]",
		"volcanno~1": "200 [tea.txt]", "THÉ": "200 [tea.txt]", "snow": "200 []", "(ash": "400 []", "": "400 []",
	} {
		clients.Go(func() {
			if got := ask(server.URL + "/search?q=" + url.QueryEscape(query)); got != want {
				t.Errorf("%s gave %s, want %s", query, got, want)
			}
		})
	}
	clients.Wait()
}

func ask(address string) string {
	response, err := http.Get(address)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	var hits []hit
	if err := json.NewDecoder(response.Body).Decode(&hits); err != nil && response.StatusCode == http.StatusOK {
		return err.Error()
	}
	var names []string
	for _, h := range hits {
		names = append(names, h.Name)
	}
	return fmt.Sprint(response.StatusCode, names)
}
