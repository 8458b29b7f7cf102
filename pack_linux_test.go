package bromo_test

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/bromo-vm/bromo"
	"github.com/bromo-vm/bromo/internal/bundle"
	"github.com/bromo-vm/bromo/internal/classpath"
	"github.com/bromo-vm/bromo/internal/launch/options"
)

// fromAnotherBuild changes the fingerprint that ends a pack's last section, and mends the table that follows.
func fromAnotherBuild(packed []byte) []byte {
	const entrySize = 36
	le, changed := binary.LittleEndian, append([]byte(nil), packed...)
	table := changed[len(changed)-4-4*entrySize:]
	entry := table[3*entrySize:]
	origin := changed[le.Uint64(entry[16:]):][:le.Uint64(entry[24:])]
	origin[0] ^= 1
	le.PutUint32(entry[32:], crc32.ChecksumIEEE(origin))
	le.PutUint32(entry[entrySize:], crc32.ChecksumIEEE(table[:4*entrySize]))
	return changed
}

func TestPack(t *testing.T) {
	file := filepath.Join(t.TempDir(), "java.pack")
	opts := must(options.Parse([]string{"--add-modules", "java.sql", "-Dpassword=sesame-7"}, func(string) string { return "" }))
	must(bundle.WritePack(bundle.Request{Output: file, Options: opts, JDK: must(classpath.FindJDK(os.Getenv)), Log: io.Discard}, true))
	packed, empty := must(os.ReadFile(file)), t.TempDir()
	if strings.Contains(string(packed), "sesame-7") {
		t.Error("the pack keeps a property")
	}
	t.Setenv("BROMO_JDK", empty)
	t.Setenv("BROMO_CACHE", filepath.Join(empty, "cache"))

	for _, test := range []struct {
		packed           []byte
		options          []string
		isCurrent, boots bool
	}{
		{packed, nil, true, false},
		{packed, []string{"--add-opens=java.base/java.lang=ALL-UNNAMED"}, true, true},
		{fromAnotherBuild(packed), nil, false, true},
	} {
		var log strings.Builder
		pack := must(bromo.OpenPack(test.packed))
		config := bromo.Config{Pack: pack, ClassFS: classes, Options: append(test.options, "-Xlog:class+load"), Stdout: &log}
		check(bromo.Precompile(config))
		vm, isCurrent := must(bromo.New(ctx, config)), pack.IsCurrent()
		runtime.GC() // the VM alone holds the pack
		gives(t, "2020-02-29", must(bromo.Call[*bromo.Object](ctx, classIn(vm, "java.sql.Date"), "valueOf", "2020-02-29")), "toString")
		gives(t, "Asia/Jakarta", must(bromo.Call[*bromo.Object](ctx, classIn(vm, "java.time.ZoneId"), "of", "Asia/Jakarta")), "getId")
		gives(t, "/proc/bromo/jdk", classIn(vm, "java.lang.System"), "getProperty", "java.home")
		gives(t, true, must(classIn(vm, "java.io.File").New(ctx, "/proc/bromo/jdk/legal/java.sql/LICENSE")), "canRead")
		classIn(vm, "Subject")
		throws(t, failure(vm.Class(ctx, "java.awt.Point")), "java.lang.ClassNotFoundException")
		check(vm.Close())
		if boots := strings.Contains(log.String(), "jdk.internal.module.ModuleBootstrap source: jrt"); isCurrent != test.isCurrent || boots != test.boots {
			t.Errorf("with %v the pack is current: %v, and the VM boots: %v", test.options, isCurrent, boots)
		}
	}
	if left, _ := os.ReadDir(empty); len(left) != 0 {
		t.Errorf("a pack has left %v", left)
	}

	pack := must(bromo.OpenPack(packed))
	fails(t, failure(bromo.New(ctx, bromo.Config{Pack: pack, JDK: empty})), nil, "not both")
	fails(t, failure(bromo.New(ctx, bromo.Config{Pack: new(bromo.Pack)})), nil, "not from OpenPack")
	fails(t, failure(bromo.New(ctx, bromo.Config{Pack: pack, Options: []string{"--add-modules=java.desktop"}})), nil, "does not carry the module java.desktop")
	packed[1<<20] ^= 1
	fails(t, failure(bromo.OpenPack(packed)), nil, "the pack is damaged")
}
