package platform

// CanRunGeneratedCode reports true: the compiler needs no more than ARMv8.0, as Go does.
func CanRunGeneratedCode() bool { return true }

// HasFastAVX512 reports false.
func HasFastAVX512() bool { return false }
