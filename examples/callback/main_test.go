package main

import "os"

func Example() {
	_ = os.Setenv("BROMO_CACHE", os.DevNull) // a test leaves nothing in the user's cache
	main()
	// Output:
	// [ash crater volcano]
	// ASH
	// CRATER
	// stopped: that word is too long
}
