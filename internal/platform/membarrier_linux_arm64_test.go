package platform

import "testing"

func TestSyncingProcessorsIsAllowed(t *testing.T) {
	const query = 0
	if errno := membarrier(query); errno != 0 {
		t.Skip("the system has no membarrier: ", errno)
	}
	SyncProcessors()
	if errno := membarrier(syncCores); errno != 0 {
		t.Errorf("the process has not registered: %v", errno)
	}
}
