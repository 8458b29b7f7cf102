package tombstone

// A figure lies on a grid. Each piece is placed by its foot, the cell that names the language it is written in, and has
// its head in the cell above. A translator's head also takes a cell to either side. A machine is only a head.
//
//	 sort                  sort.o
//	  C  │ C   →   x86 │    x86       row 0
//	          x86           x86       row 1
//	          x86                     row 2
//
// Subjects and products have their feet in row 0, four columns apart, so no two pieces can overlap.

type placed struct {
	*piece
	column, row int
}

type figure struct {
	caption string
	pieces  []placed
	last    placed // the piece at the right, from which another step can go on
	lastRan bool
}

// lastColumn ends a chain at three translations, before it grows too wide for a page.
const lastColumn = 1 + 3*4

// figures joins each step to the one before if it goes on with the same piece. Pieces that no step uses come last.
func (d *Diagram) figures() []*figure {
	var figures []*figure
	var f *figure
	for _, s := range d.steps {
		if f == nil || !f.continuesWith(s) {
			f = &figure{caption: s.caption}
			f.last = f.place(s.subject, 1, 0)
			figures = append(figures, f)
		}
		f.add(s)
	}
	used := map[*piece]bool{}
	for _, f := range figures {
		for _, p := range f.pieces {
			used[p.piece] = true
		}
	}
	for _, p := range d.pieces {
		if !used[p] {
			figures = append(figures, &figure{pieces: []placed{{p, 1, 0}}})
		}
	}
	return figures
}

func (f *figure) continuesWith(s step) bool {
	if s.caption != "" || s.subject != f.last.piece {
		return false
	}
	if s.translator == nil {
		return !f.lastRan
	}
	return f.last.column < lastColumn
}

func (f *figure) add(s step) {
	running := f.last
	if s.translator != nil {
		running = f.place(s.translator, f.last.column+2, 1)
		f.last = f.place(s.product, f.last.column+4, 0)
	}
	f.lastRan = s.translator == nil
	for _, host := range s.hosts {
		running = f.place(host, running.column, running.row+2)
	}
}

func (f *figure) place(p *piece, column, row int) placed {
	at := placed{p, column, row}
	f.pieces = append(f.pieces, at)
	return at
}
