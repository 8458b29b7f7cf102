package tombstone

import (
	"fmt"
	"html"
	"strings"
	"unicode"
)

// Sizes in pixels. The font has a fixed pitch, so a label's width is known without it.
const (
	rowHeight   = 36
	letterWidth = 8 // at a size of 13, rounded up
	padding     = 10
	leastColumn = 48
	margin      = 12
	lineHeight  = 18
	captionSize = 72 // letters in a line
)

// standAlone gives colours to a drawing that is a document of its own. In a page, :root is not the drawing.
const standAlone = `<style>svg:root{color:#1f2328;background:#fff}` +
	`@media(prefers-color-scheme:dark){svg:root{color:#e6edf3;background:#0d1117}}</style>`

// SVG draws the diagram's figures, one under another.
func (d *Diagram) SVG() string {
	c := canvas{y: margin}
	for _, f := range d.figures() {
		c.figure(f)
	}
	description := d.Steps()
	if len(description) == 0 {
		for _, p := range d.pieces {
			description = append(description, p.String())
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" class="tombstone" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" `+
		`role="img" aria-label="Tombstone diagram: %s." style="max-width:100%%;height:auto" fill="currentColor" text-anchor="middle" `+
		`font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="13">`+"\n%s\n%s</svg>\n",
		c.width+margin, c.y-margin, escape(strings.Join(description, "; ")), standAlone, c.String())
}

type canvas struct {
	strings.Builder
	width, y int // how far right anything reaches, and where the next figure starts
}

func (c *canvas) figure(f *figure) {
	for _, line := range wrap(f.caption) {
		c.text(margin, c.y+lineHeight/2, line, ` text-anchor="start" font-weight="bold"`)
		c.width = max(c.width, margin+textWidth(line))
		c.y += lineHeight
	}
	if f.caption != "" {
		c.y += padding
	}
	edges := columnEdges(f)
	c.width = max(c.width, edges[len(edges)-1])
	top := c.y
	for _, p := range f.pieces {
		c.y = max(c.y, c.piece(p.piece, [4]int(edges[p.column-1:]), top+p.row*rowHeight))
	}
	c.y += 2 * margin
}

// columnEdges makes each column as wide as its widest label, and returns where each starts and the last ends.
func columnEdges(f *figure) []int {
	edges := make([]int, lastColumn+3)
	hold := func(column int, label string) {
		edges[column+1] = max(edges[column+1], leastColumn, textWidth(label)+2*padding)
	}
	for _, p := range f.pieces {
		hold(p.column, p.name)
		hold(p.column, string(p.writtenIn))
		if p.kind == translator {
			hold(p.column-1, string(p.accepts))
			hold(p.column+1, string(p.produces))
		} else {
			hold(p.column, string(p.accepts))
		}
	}
	edges[0] = margin
	for i := 1; i < len(edges); i++ {
		edges[i] += edges[i-1]
	}
	return edges
}

// piece draws p with its head at top, given the edges of its column and of those beside it. It returns its bottom.
func (c *canvas) piece(p *piece, edges [4]int, top int) (bottom int) {
	const nameStyle = ` font-size="11" font-style="italic"`
	left, right := edges[1], edges[2]
	centre, head, waist, bottom := (left+right)/2, top+rowHeight/2, top+rowHeight, top+2*rowHeight
	switch p.kind {
	case program:
		c.outline(p, "#2da44e", "M%d %dV%dq0 -18 18 -18H%dq18 0 18 18V%dZ", left, bottom, top+18, right-18, bottom)
		c.text(centre, head, p.name, ` font-style="italic"`)
	case translator:
		c.outline(p, "#3b82f6", "M%d %dH%dV%dH%dV%dH%dV%dH%dZ", edges[0], top, edges[3], waist, right, bottom, left, waist, edges[0])
		c.text((edges[0]+left)/2, head, string(p.accepts), "")
		c.text((right+edges[3])/2, head, string(p.produces), "")
		fmt.Fprintf(c, `<path d="M%d %dh24m-6 -4l6 4l-6 4" fill="none" stroke="currentColor"/>`+"\n", centre-12, head)
		c.text(centre, waist, p.name, nameStyle)
	case interpreter:
		c.outline(p, "#e3a008", "M%d %dH%dV%dH%dZ", left, top, right, bottom, left)
		c.text(centre, head, string(p.accepts), "")
		c.text(centre, waist, p.name, nameStyle)
	case machine:
		c.outline(p, "#8b949e", "M%d %dH%dV%dL%d %dL%d %dZ", left, top, right, waist-6, centre, waist+12, left, waist-6)
		c.text(centre, head, p.name, "")
		return waist + 12
	}
	c.text(centre, waist+rowHeight/2, string(p.writtenIn), "")
	return bottom
}

// outline tints the shape, so that it shows on any background. What a translation made is tinted more deeply.
func (c *canvas) outline(p *piece, tint, path string, points ...any) {
	opacity := ".14"
	if p.derived {
		opacity = ".38"
	}
	fmt.Fprintf(c, `<path d="%s" fill="%s" fill-opacity="%s" stroke="currentColor"><title>%s</title></path>`+"\n",
		fmt.Sprintf(path, points...), tint, opacity, escape(p.String()))
}

func (c *canvas) text(x, middle int, label, attributes string) {
	fmt.Fprintf(c, `<text x="%d" y="%d"%s>%s</text>`+"\n", x, middle+4, attributes, escape(label))
}

// escape keeps text text in both XML and HTML, and replaces the characters that XML forbids.
func escape(text string) string {
	return html.EscapeString(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF {
			return unicode.ReplacementChar
		}
		return r
	}, text))
}

// textWidth errs on the wide side: from Hangul's first letter on, any character may take two cells.
func textWidth(text string) (width int) {
	for _, r := range text {
		width += letterWidth
		if r >= 0x1100 {
			width += letterWidth
		}
	}
	return width
}

func wrap(text string) (lines []string) {
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && textWidth(lines[last]+" "+word) <= captionSize*letterWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
