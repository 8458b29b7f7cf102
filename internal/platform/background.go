package platform

// HandedDescriptor is where a process from StartDetached has the file that it was handed.
const HandedDescriptor = 3
