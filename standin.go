package bromo

import (
	"fmt"
	"strings"

	"github.com/bromo-vm/bromo/internal/classfile"
	"github.com/bromo-vm/bromo/internal/guest"
	"github.com/bromo-vm/bromo/internal/heap"
	"github.com/bromo-vm/bromo/internal/vm"
)

// standIn is a class whose instances stand for Go values: functions, streams or errors. It has no bytecode, only native
// methods, and a field with the id of the value, its peer.
type standIn struct {
	class *vm.Class
	peer  uintptr
}

// standInMethod implements a method of a stand-in, given the receiver's peer.
type standInMethod struct {
	name, descriptor string
	body             func(t *thread, peer any, a vm.Args) (vm.Value, error)
}

// standInFor returns the one stand-in that extends a class of the JDK.
func (t *thread) standInFor(super string, methods func() []standInMethod) (s *standIn, err error) {
	if s = t.owner.standIns.get(super); s != nil {
		return s, nil
	}
	parent, err := t.BootClass(super)
	if err != nil {
		return nil, err
	}
	var list []standInMethod
	if methods != nil {
		list = methods()
	}
	if s, err = t.defineStandIn(parent, list); err == nil {
		t.owner.standIns.put(super, s) // threads that race get one each
	}
	return s, err
}

// defineStandIn defines a class that extends or implements parent.
func (t *thread) defineStandIn(parent *vm.Class, methods []standInMethod) (*standIn, error) {
	owner, loader, folder := t.owner, parent.Loader, "bromo/"
	if parent.Flags&vm.Privileged != 0 {
		loader = owner.machine.Loader
	} else if folder = vm.PackageName(parent.Name); folder != "" { // the interface may not be public
		folder += "/"
	}
	simple := parent.Name[strings.LastIndexAny(parent.Name, "/$")+1:]
	name := fmt.Sprintf("%sGo%s$%d", folder, simple, owner.standInsDefined.Add(1))
	var file *classfile.Builder
	if parent.IsInterface() {
		file = classfile.NewBuilder(name, "java/lang/Object")
		file.AddInterface(parent.Name)
	} else {
		file = classfile.NewBuilder(name, parent.Name)
	}
	file.Access |= classfile.AccFinal | classfile.AccSynthetic
	file.AddField(classfile.AccPrivate|classfile.AccFinal|classfile.AccTransient, "peer", "I")
	for _, m := range methods {
		file.AddMethod(classfile.AccPublic|classfile.AccNative, m.name, m.descriptor, 0, 0)
	}
	bytes, err := file.Bytes()
	if err != nil {
		return nil, err
	}
	class, err := t.DefineClass(vm.Definition{Loader: loader, Name: name, Bytes: bytes, Source: "Go"})
	if err != nil {
		return nil, err
	}
	s := &standIn{class, class.DeclaredField("peer").Offset}
	stateOf(class).standIn.Store(s)
	for i, m := range methods {
		class.MethodAt(i).SetNative(func(running *vm.Thread, a vm.Args) (vm.Value, error) {
			t := owner.thread(owner.machine.ThreadOf(running))
			if peer := t.peerOf(s, a.Ref(0)); peer != nil {
				return m.body(t, peer, a)
			}
			return 0, vm.Errorf("java/lang/IllegalStateException", "this copy of an object has no Go value")
		})
	}
	return s, nil
}

func (t *thread) newStandIn(s *standIn, peer any) (heap.Ref, error) {
	obj, err := t.Holding(t.New(s.class))
	defer obj.Release()
	if err != nil {
		return 0, err
	}
	id, err := t.NewPeer(obj, peer)
	*heap.Field[guest.PeerID](t.Space, obj.Ref(), s.peer) = id
	return obj.Ref(), err
}

// peerOf returns nil for an object that Java has made, as by deserialising.
func (t *thread) peerOf(s *standIn, obj heap.Ref) any {
	return t.owner.machine.Peer(*heap.Field[guest.PeerID](t.Space, obj, s.peer))
}
