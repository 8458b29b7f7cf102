module github.com/bromo-vm/bromo

go 1.26.0

require (
	github.com/klauspost/compress v1.21.0
	golang.org/x/arch v0.34.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
)
