// Package platform holds what depends on the operating system, the processor or Go's internals.
//
// All that a VM needs of the system is written for Linux alone. Elsewhere nothing imports the VM, and CheckRunsJava
// says so.
package platform
