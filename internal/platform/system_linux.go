package platform

// CheckRunsJava returns nil: a VM runs on Linux.
func CheckRunsJava() error { return nil }
