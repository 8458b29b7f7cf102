package main

import "os"

func Example() {
	_ = os.Setenv("BROMO_CACHE", os.DevNull) // a test leaves nothing in the user's cache
	main()
	// Output:
	// Hello from Java 25
	// 51966 <nil>
	// 0 java.lang.NumberFormatException: For input string: "tea" under radix 16
}
