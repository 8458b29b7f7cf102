package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/examples/search/lucene"
)

var errBadQuery = errors.New("bad query")

// index is in Java's heap. Any number of goroutines may search it.
type index struct {
	vm       *bromo.VM
	analyzer lucene.StandardAnalyzer
	searcher lucene.IndexSearcher
}

func newIndex(ctx context.Context, vm *bromo.VM, files fs.FS) (x *index, err error) {
	x = &index{vm: vm}
	if x.analyzer, err = lucene.NewStandardAnalyzer(ctx, vm); err != nil {
		return nil, err
	}
	directory, err := lucene.NewByteBuffersDirectory(ctx, vm)
	if err != nil {
		return nil, err
	}
	if err := x.write(ctx, directory, files); err != nil {
		return nil, err
	}
	reader, err := lucene.DirectoryReaderOpenDirectory(ctx, vm, directory)
	if err != nil {
		return nil, err
	}
	x.searcher, err = lucene.NewIndexSearcherIndexReader(ctx, vm, reader)
	return x, err
}

func (x *index) write(ctx context.Context, directory lucene.AnyDirectory, files fs.FS) error {
	config, err := lucene.NewIndexWriterConfigAnalyzer(ctx, x.vm, x.analyzer)
	if err != nil {
		return err
	}
	writer, err := lucene.NewIndexWriter(ctx, x.vm, directory, config)
	if err != nil {
		return err
	}
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		return x.add(ctx, writer, name, string(text))
	})
	return errors.Join(err, writer.Close(ctx))
}

func (x *index) add(ctx context.Context, writer lucene.IndexWriter, name, text string) error {
	stored, err := lucene.FieldStoreYes(ctx, x.vm)
	if err != nil {
		return err
	}
	var fields []lucene.TextField // a slice is an Iterable
	for _, pair := range [][2]string{{"name", name}, {"text", text}} {
		field, err := lucene.NewTextFieldStringStringFieldStore(ctx, x.vm, pair[0], strings.ToValidUTF8(pair[1], "?"), stored)
		if err != nil {
			return err
		}
		fields = append(fields, field)
	}
	_, err = writer.AddDocument(ctx, fields)
	return err
}

type hit struct {
	Name  string  `json:"name"`
	Score float32 `json:"score"`
}

// search returns the best ten files.
func (x *index) search(ctx context.Context, text string) ([]hit, error) {
	parser, err := lucene.NewQueryParser(ctx, x.vm, "text", x.analyzer) // which threads cannot share
	if err != nil {
		return nil, err
	}
	query, err := parser.Parse(ctx, strings.ToValidUTF8(text, "?"))
	if _, thrown := errors.AsType[*bromo.Exception](err); thrown {
		return nil, fmt.Errorf("%w: %w", errBadQuery, err)
	} else if err != nil {
		return nil, err
	}
	top, err := x.searcher.SearchQueryInt(ctx, query, 10)
	if err != nil {
		return nil, err
	}
	found, err := top.ScoreDocs(ctx)
	hits := make([]hit, len(found))
	for i := 0; i < len(hits) && err == nil; i++ {
		hits[i], err = x.describe(ctx, found[i])
	}
	return hits, err
}

func (x *index) describe(ctx context.Context, found lucene.ScoreDoc) (h hit, err error) {
	id, err := found.Doc(ctx)
	if err != nil {
		return h, err
	}
	document, err := x.searcher.Doc(ctx, id)
	if err != nil {
		return h, err
	}
	if h.Name, err = document.Get(ctx, "name"); err == nil {
		h.Score, err = found.Score(ctx)
	}
	return h, err
}
