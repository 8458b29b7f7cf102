package host

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"golang.org/x/sys/unix"
)

func mountedHost(t *testing.T) *Host {
	files := fstest.MapFS{"a.txt": {Data: []byte("alpha")}, "sub/b.txt": {Data: []byte("beta")}}
	single, err := fs.Sub(files, "sub/b.txt")
	if err != nil {
		t.Fatal(err)
	}
	h := New()
	h.Mount(Mounts{"/mounted": files, "/elsewhere/one.txt": single})
	t.Cleanup(func() { _ = h.Close() })
	return h
}

func TestMountedFilesAreRead(t *testing.T) {
	h := mountedHost(t)
	for path, want := range map[string]string{"/mounted/a.txt": "alpha", "/mounted//sub/../a.txt": "alpha", "/elsewhere/one.txt": "beta"} {
		fd, err := h.Open(unix.AT_FDCWD, path, unix.O_RDONLY, 0)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		buffer := make([]byte, 16)
		n, err := unix.Read(fd, buffer)
		address, mapErr := h.Map(fd, 0, int64(len(want)), unix.PROT_READ, unix.MAP_SHARED)
		if err != nil || mapErr != nil || string(buffer[:n]) != want || string(Bytes(address, n)) != want {
			t.Errorf("%s holds %q (%v, %v), want %q", path, buffer, err, mapErr, want)
		}
		if _, isFolder := Listing(fd); isFolder {
			t.Errorf("%s is taken for a folder", path)
		}
	}
}

func TestMountedFoldersAreListed(t *testing.T) {
	fd, err := mountedHost(t).Open(unix.AT_FDCWD, "/mounted", unix.O_RDONLY|unix.O_DIRECTORY, 0)
	if names, _ := Listing(fd); err != nil || !slices.Equal(names, []string{"a.txt", "sub"}) {
		t.Errorf("the folder holds %q, %v", names, err)
	}
}

func TestMountsRefuseAsTheSystemDoes(t *testing.T) {
	h := mountedHost(t)
	open := func(path string, flags int) error {
		_, err := h.Open(unix.AT_FDCWD, path, flags, 0)
		return err
	}
	for i, c := range []struct{ got, want error }{
		{open("/mounted/a.txt", unix.O_RDWR), unix.EROFS},
		{open("/mounted/a.txt", unix.O_DIRECTORY), unix.ENOTDIR},
		{open("/mounted/none", unix.O_RDONLY), unix.ENOENT},
		{h.Stat("/mountedness", new(unix.Stat_t)), unix.ENOENT},
		{h.Access("/mounted/a.txt", unix.R_OK), nil},
		{h.Access("/mounted/a.txt", unix.W_OK), unix.EROFS},
		{h.Access("/mounted/a.txt", unix.X_OK), unix.EACCES},
		{h.Access("/mounted/sub", unix.X_OK), nil},
	} {
		if c.got != c.want {
			t.Errorf("call %d gives %v, want %v", i, c.got, c.want)
		}
	}
}

func TestALargeMountedFileIsCopiedOnce(t *testing.T) {
	h := New()
	h.Mount(Mounts{"/mounted": fstest.MapFS{"large": {Data: make([]byte, 1<<20)}}})
	defer func() { _ = h.Close() }()
	var opened [2]unix.Stat_t
	for i := range opened {
		fd, err := h.Open(unix.AT_FDCWD, "/mounted/large", unix.O_RDONLY, 0)
		position, _ := unix.Seek(fd, 10, unix.SEEK_CUR)
		if err != nil || unix.Fstat(fd, &opened[i]) != nil || position != 10 || h.CloseDescriptor(fd) != nil {
			t.Fatalf("opening gives %v, and the position %d", err, position)
		}
	}
	if opened[0].Ino != opened[1].Ino {
		t.Error("there are two copies")
	}
}
