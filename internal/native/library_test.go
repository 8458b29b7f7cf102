package native

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/classpath"
)

// unreachable lists the native methods that the library calls only for features that the VM has told it are absent.
var unreachable = map[string][]string{
	"java/lang/Thread": {"setCurrentThread"},
	"java/lang/VirtualThread": {"postPinnedEvent", "takeVirtualThreadListToUnblock",
		"notifyJvmtiStart", "notifyJvmtiEnd", "notifyJvmtiMount", "notifyJvmtiUnmount", "notifyJvmtiDisableSuspend"},
	"java/lang/invoke/MethodHandle": {"invokeBasic", "linkToVirtual", "linkToStatic", "linkToSpecial", "linkToInterface", "linkToNative"},
	"jdk/internal/vm/Continuation":  {"doYield", "enterSpecial", "isPinned0"},

	"sun/management/MemoryPoolImpl": {"setUsageThreshold0", "setCollectionThreshold0", "setPoolUsageSensor", "setPoolCollectionSensor"},
	"sun/management/ThreadImpl": {"getThreadTotalCpuTime0", "getThreadTotalCpuTime1", "getThreadUserCpuTime0", "getThreadUserCpuTime1",
		"getThreadAllocatedMemory0", "getThreadAllocatedMemory1", "getTotalThreadAllocatedMemory", "setThreadCpuTimeEnabled0",
		"setThreadAllocatedMemoryEnabled0", "setThreadContentionMonitoringEnabled0", "resetContentionTimes0", "findDeadlockedThreads0"},
	"com/sun/management/internal/Flag": {"setLongValue", "setDoubleValue", "setBooleanValue", "setStringValue"},
	"com/sun/management/internal/OperatingSystemImpl": {"getSingleCpuLoad0", "getHostConfiguredCpuCount0", "getHostOnlineCpuCount0",
		"getHostTotalCpuTicks0"},
	"jdk/internal/platform/CgroupMetrics": {"isContainerized0", "getTotalMemorySize0", "getTotalSwapSize0"},
}

// TestTablesMatchTheJDK checks that each table has exactly the native methods of its class.
func TestTablesMatchTheJDK(t *testing.T) {
	jdk, err := classpath.FindJDK(os.Getenv)
	if err != nil {
		t.Skip(err)
	}
	image, err := classpath.OpenImage(jdk.ImagePath())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = image.Close() })
	library := New(Config{JDK: jdk, Image: image})
	for resource, err := range image.Names() {
		if err != nil {
			t.Fatal(err)
		}
		class := strings.TrimSuffix(resource.Name, ".class")
		table := library.languageNatives(class)
		if table == nil {
			continue
		}
		data, _, err := library.BootClass(resource.Module, class)
		if err != nil {
			t.Fatal(err)
		}
		file, err := classfile.Parse(data)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range file.Methods {
			if m.Access.Has(classfile.AccNative) {
				if table[m.Name] == nil && !slices.Contains(unreachable[class], m.Name) {
					t.Errorf("%s.%s is not implemented", class, m.Name)
				}
				delete(table, m.Name)
			}
		}
		for name := range table {
			t.Errorf("%s has no native method %s", class, name)
		}
	}
}
