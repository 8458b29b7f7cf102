//go:build jni

// Jni is the HotSpot side of the benchmark, which builds and runs it. It prints the nanoseconds that JNI_CreateJavaVM
// takes, and then those of a call of Work.add, if there are to be any.
//
// The calls are as quick as cgo and JNI can make them: on a locked thread, with the ids at hand, and with no test for an
// exception.
package main

/*
#cgo noescape add
#cgo nocallback add
#include <jni.h>

static JNIEnv *env;
static jclass work;
static jmethodID method;

static int create(char *classPath) {
	JavaVM *vm;
	JavaVMOption option = {.optionString = classPath};
	JavaVMInitArgs args = {.version = JNI_VERSION_21, .nOptions = 1, .options = &option};
	return JNI_CreateJavaVM(&vm, (void **)&env, &args) == JNI_OK;
}

static int find(void) {
	work = (*env)->FindClass(env, "Work");
	return work && (method = (*env)->GetStaticMethodID(env, work, "add", "(II)I"));
}

static jint add(jint a, jint b) {
	jvalue args[] = {{.i = a}, {.i = b}};
	return (*env)->CallStaticIntMethodA(env, work, method, args);
}
*/
import "C"

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"strconv"
	"time"
)

func main() {
	calls, err := strconv.Atoi(os.Args[len(os.Args)-1])
	if len(os.Args) != 3 || err != nil {
		log.Fatal("usage: jni CLASSES CALLS")
	}
	done := make(chan struct{})
	go func() { // off the first thread of the process, as the java launcher does it
		defer close(done)
		measure(os.Args[1], calls)
	}()
	<-done
}

func init() { runtime.LockOSThread() }

func measure(classes string, calls int) {
	runtime.LockOSThread()
	start := time.Now()
	if C.create(C.CString("-Djava.class.path="+classes)) == 0 {
		log.Fatal("JNI_CreateJavaVM failed")
	}
	fmt.Println(time.Since(start).Nanoseconds())
	if calls == 0 {
		return
	}
	if C.find() == 0 {
		log.Fatal("there is no Work.add")
	}
	for range 2 { // the first warms up
		var sum C.jint
		start = time.Now()
		for range calls {
			sum = C.add(sum, 1)
		}
		if int(sum) != calls {
			log.Fatalf("the sum is %d", sum)
		}
	}
	fmt.Println(float64(time.Since(start).Nanoseconds()) / float64(calls))
}
