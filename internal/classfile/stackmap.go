package classfile

// The first byte of each sort of stack map frame, or of its range (JVMS 4.7.4).
const (
	SameFrame                    = 0
	SameLocals1StackItemFrame    = 64
	ReservedFrame                = 128
	SameLocals1StackItemExtended = 247
	ChopFrame                    = 248
	SameFrameExtended            = 251
	AppendFrame                  = 252
	FullFrame                    = 255
)

// Item is the tag of a type in a stack map frame.
type Item uint8

// The tags of verification_type_info.
const (
	ItemTop Item = iota
	ItemInteger
	ItemFloat
	ItemDouble
	ItemLong
	ItemNull
	ItemUninitializedThis
	ItemObject
	ItemUninitialized
)

// FrameType is a type in a stack map frame.
type FrameType struct {
	Item  Item
	Class string // for ItemObject, the name as a Class entry has it
	NewAt int    // for ItemUninitialized, the bci of the new instruction
}

// Item returns the tag that stack maps give to values of this kind; for Void, ItemTop.
func (k Kind) Item() Item {
	return [...]Item{Int: ItemInteger, Long: ItemLong, Float: ItemFloat, Double: ItemDouble, Reference: ItemObject}[k.OnStack()]
}

// FrameTypes returns the frame type of each field descriptor.
func FrameTypes(descriptors ...string) []FrameType {
	types := make([]FrameType, len(descriptors))
	for i, descriptor := range descriptors {
		if types[i].Item = KindOf(descriptor).Item(); types[i].Item == ItemObject {
			types[i].Class = ClassNameOf(descriptor)
		}
	}
	return types
}
