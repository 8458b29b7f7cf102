package classfile

// The instructions of JVMS 6.5, in numerical order.
const (
	Nop Opcode = iota
	AconstNull
	IconstM1
	Iconst0
	Iconst1
	Iconst2
	Iconst3
	Iconst4
	Iconst5
	Lconst0
	Lconst1
	Fconst0
	Fconst1
	Fconst2
	Dconst0
	Dconst1
	Bipush
	Sipush
	Ldc
	LdcW
	Ldc2W
	Iload
	Lload
	Fload
	Dload
	Aload
	Iload0
	Iload1
	Iload2
	Iload3
	Lload0
	Lload1
	Lload2
	Lload3
	Fload0
	Fload1
	Fload2
	Fload3
	Dload0
	Dload1
	Dload2
	Dload3
	Aload0
	Aload1
	Aload2
	Aload3
	Iaload
	Laload
	Faload
	Daload
	Aaload
	Baload
	Caload
	Saload
	Istore
	Lstore
	Fstore
	Dstore
	Astore
	Istore0
	Istore1
	Istore2
	Istore3
	Lstore0
	Lstore1
	Lstore2
	Lstore3
	Fstore0
	Fstore1
	Fstore2
	Fstore3
	Dstore0
	Dstore1
	Dstore2
	Dstore3
	Astore0
	Astore1
	Astore2
	Astore3
	Iastore
	Lastore
	Fastore
	Dastore
	Aastore
	Bastore
	Castore
	Sastore
	Pop
	Pop2
	Dup
	DupX1
	DupX2
	Dup2
	Dup2X1
	Dup2X2
	Swap
	Iadd
	Ladd
	Fadd
	Dadd
	Isub
	Lsub
	Fsub
	Dsub
	Imul
	Lmul
	Fmul
	Dmul
	Idiv
	Ldiv
	Fdiv
	Ddiv
	Irem
	Lrem
	Frem
	Drem
	Ineg
	Lneg
	Fneg
	Dneg
	Ishl
	Lshl
	Ishr
	Lshr
	Iushr
	Lushr
	Iand
	Land
	Ior
	Lor
	Ixor
	Lxor
	Iinc
	I2l
	I2f
	I2d
	L2i
	L2f
	L2d
	F2i
	F2l
	F2d
	D2i
	D2l
	D2f
	I2b
	I2c
	I2s
	Lcmp
	Fcmpl
	Fcmpg
	Dcmpl
	Dcmpg
	Ifeq
	Ifne
	Iflt
	Ifge
	Ifgt
	Ifle
	IfIcmpeq
	IfIcmpne
	IfIcmplt
	IfIcmpge
	IfIcmpgt
	IfIcmple
	IfAcmpeq
	IfAcmpne
	Goto
	Jsr
	Ret
	Tableswitch
	Lookupswitch
	Ireturn
	Lreturn
	Freturn
	Dreturn
	Areturn
	Return
	Getstatic
	Putstatic
	Getfield
	Putfield
	Invokevirtual
	Invokespecial
	Invokestatic
	Invokeinterface
	Invokedynamic
	New
	Newarray
	Anewarray
	Arraylength
	Athrow
	Checkcast
	Instanceof
	Monitorenter
	Monitorexit
	Wide
	Multianewarray
	Ifnull
	Ifnonnull
	GotoW
	JsrW

	// NumOpcodes is one more than the highest opcode that a class file may hold.
	NumOpcodes = iota
)

var opcodeTable = [256]OpcodeInfo{
	Nop:             {Name: "nop"},
	AconstNull:      {Name: "aconst_null", Pushes: "L"},
	IconstM1:        {Name: "iconst_m1", Pushes: "I", implicit: -1},
	Iconst0:         {Name: "iconst_0", Pushes: "I"},
	Iconst1:         {Name: "iconst_1", Pushes: "I", implicit: 1},
	Iconst2:         {Name: "iconst_2", Pushes: "I", implicit: 2},
	Iconst3:         {Name: "iconst_3", Pushes: "I", implicit: 3},
	Iconst4:         {Name: "iconst_4", Pushes: "I", implicit: 4},
	Iconst5:         {Name: "iconst_5", Pushes: "I", implicit: 5},
	Lconst0:         {Name: "lconst_0", Pushes: "J"},
	Lconst1:         {Name: "lconst_1", Pushes: "J", implicit: 1},
	Fconst0:         {Name: "fconst_0", Pushes: "F"},
	Fconst1:         {Name: "fconst_1", Pushes: "F", implicit: 1},
	Fconst2:         {Name: "fconst_2", Pushes: "F", implicit: 2},
	Dconst0:         {Name: "dconst_0", Pushes: "D"},
	Dconst1:         {Name: "dconst_1", Pushes: "D", implicit: 1},
	Bipush:          {Name: "bipush", Format: FormatByte, Pushes: "I"},
	Sipush:          {Name: "sipush", Format: FormatShort, Pushes: "I"},
	Ldc:             {Name: "ldc", Format: FormatPoolByte, Flags: CanThrow | VariableStack},
	LdcW:            {Name: "ldc_w", Format: FormatPool, Flags: CanThrow | VariableStack, general: Ldc},
	Ldc2W:           {Name: "ldc2_w", Format: FormatPool, Flags: CanThrow | VariableStack},
	Iload:           {Name: "iload", Format: FormatLocal, Pushes: "I", Flags: ReadsLocal, Kind: Int},
	Lload:           {Name: "lload", Format: FormatLocal, Pushes: "J", Flags: ReadsLocal, Kind: Long},
	Fload:           {Name: "fload", Format: FormatLocal, Pushes: "F", Flags: ReadsLocal, Kind: Float},
	Dload:           {Name: "dload", Format: FormatLocal, Pushes: "D", Flags: ReadsLocal, Kind: Double},
	Aload:           {Name: "aload", Format: FormatLocal, Pushes: "L", Flags: ReadsLocal, Kind: Reference},
	Iload0:          {Name: "iload_0", Pushes: "I", Flags: ReadsLocal, Kind: Int, general: Iload},
	Iload1:          {Name: "iload_1", Pushes: "I", Flags: ReadsLocal, Kind: Int, general: Iload, implicit: 1},
	Iload2:          {Name: "iload_2", Pushes: "I", Flags: ReadsLocal, Kind: Int, general: Iload, implicit: 2},
	Iload3:          {Name: "iload_3", Pushes: "I", Flags: ReadsLocal, Kind: Int, general: Iload, implicit: 3},
	Lload0:          {Name: "lload_0", Pushes: "J", Flags: ReadsLocal, Kind: Long, general: Lload},
	Lload1:          {Name: "lload_1", Pushes: "J", Flags: ReadsLocal, Kind: Long, general: Lload, implicit: 1},
	Lload2:          {Name: "lload_2", Pushes: "J", Flags: ReadsLocal, Kind: Long, general: Lload, implicit: 2},
	Lload3:          {Name: "lload_3", Pushes: "J", Flags: ReadsLocal, Kind: Long, general: Lload, implicit: 3},
	Fload0:          {Name: "fload_0", Pushes: "F", Flags: ReadsLocal, Kind: Float, general: Fload},
	Fload1:          {Name: "fload_1", Pushes: "F", Flags: ReadsLocal, Kind: Float, general: Fload, implicit: 1},
	Fload2:          {Name: "fload_2", Pushes: "F", Flags: ReadsLocal, Kind: Float, general: Fload, implicit: 2},
	Fload3:          {Name: "fload_3", Pushes: "F", Flags: ReadsLocal, Kind: Float, general: Fload, implicit: 3},
	Dload0:          {Name: "dload_0", Pushes: "D", Flags: ReadsLocal, Kind: Double, general: Dload},
	Dload1:          {Name: "dload_1", Pushes: "D", Flags: ReadsLocal, Kind: Double, general: Dload, implicit: 1},
	Dload2:          {Name: "dload_2", Pushes: "D", Flags: ReadsLocal, Kind: Double, general: Dload, implicit: 2},
	Dload3:          {Name: "dload_3", Pushes: "D", Flags: ReadsLocal, Kind: Double, general: Dload, implicit: 3},
	Aload0:          {Name: "aload_0", Pushes: "L", Flags: ReadsLocal, Kind: Reference, general: Aload},
	Aload1:          {Name: "aload_1", Pushes: "L", Flags: ReadsLocal, Kind: Reference, general: Aload, implicit: 1},
	Aload2:          {Name: "aload_2", Pushes: "L", Flags: ReadsLocal, Kind: Reference, general: Aload, implicit: 2},
	Aload3:          {Name: "aload_3", Pushes: "L", Flags: ReadsLocal, Kind: Reference, general: Aload, implicit: 3},
	Iaload:          {Name: "iaload", Pops: "LI", Pushes: "I", Flags: CanThrow, Kind: Int},
	Laload:          {Name: "laload", Pops: "LI", Pushes: "J", Flags: CanThrow, Kind: Long},
	Faload:          {Name: "faload", Pops: "LI", Pushes: "F", Flags: CanThrow, Kind: Float},
	Daload:          {Name: "daload", Pops: "LI", Pushes: "D", Flags: CanThrow, Kind: Double},
	Aaload:          {Name: "aaload", Pops: "LI", Pushes: "L", Flags: CanThrow, Kind: Reference},
	Baload:          {Name: "baload", Pops: "LI", Pushes: "I", Flags: CanThrow, Kind: Byte},
	Caload:          {Name: "caload", Pops: "LI", Pushes: "I", Flags: CanThrow, Kind: Char},
	Saload:          {Name: "saload", Pops: "LI", Pushes: "I", Flags: CanThrow, Kind: Short},
	Istore:          {Name: "istore", Format: FormatLocal, Pops: "I", Flags: WritesLocal, Kind: Int},
	Lstore:          {Name: "lstore", Format: FormatLocal, Pops: "J", Flags: WritesLocal, Kind: Long},
	Fstore:          {Name: "fstore", Format: FormatLocal, Pops: "F", Flags: WritesLocal, Kind: Float},
	Dstore:          {Name: "dstore", Format: FormatLocal, Pops: "D", Flags: WritesLocal, Kind: Double},
	Astore:          {Name: "astore", Format: FormatLocal, Pops: "L", Flags: WritesLocal, Kind: Reference},
	Istore0:         {Name: "istore_0", Pops: "I", Flags: WritesLocal, Kind: Int, general: Istore},
	Istore1:         {Name: "istore_1", Pops: "I", Flags: WritesLocal, Kind: Int, general: Istore, implicit: 1},
	Istore2:         {Name: "istore_2", Pops: "I", Flags: WritesLocal, Kind: Int, general: Istore, implicit: 2},
	Istore3:         {Name: "istore_3", Pops: "I", Flags: WritesLocal, Kind: Int, general: Istore, implicit: 3},
	Lstore0:         {Name: "lstore_0", Pops: "J", Flags: WritesLocal, Kind: Long, general: Lstore},
	Lstore1:         {Name: "lstore_1", Pops: "J", Flags: WritesLocal, Kind: Long, general: Lstore, implicit: 1},
	Lstore2:         {Name: "lstore_2", Pops: "J", Flags: WritesLocal, Kind: Long, general: Lstore, implicit: 2},
	Lstore3:         {Name: "lstore_3", Pops: "J", Flags: WritesLocal, Kind: Long, general: Lstore, implicit: 3},
	Fstore0:         {Name: "fstore_0", Pops: "F", Flags: WritesLocal, Kind: Float, general: Fstore},
	Fstore1:         {Name: "fstore_1", Pops: "F", Flags: WritesLocal, Kind: Float, general: Fstore, implicit: 1},
	Fstore2:         {Name: "fstore_2", Pops: "F", Flags: WritesLocal, Kind: Float, general: Fstore, implicit: 2},
	Fstore3:         {Name: "fstore_3", Pops: "F", Flags: WritesLocal, Kind: Float, general: Fstore, implicit: 3},
	Dstore0:         {Name: "dstore_0", Pops: "D", Flags: WritesLocal, Kind: Double, general: Dstore},
	Dstore1:         {Name: "dstore_1", Pops: "D", Flags: WritesLocal, Kind: Double, general: Dstore, implicit: 1},
	Dstore2:         {Name: "dstore_2", Pops: "D", Flags: WritesLocal, Kind: Double, general: Dstore, implicit: 2},
	Dstore3:         {Name: "dstore_3", Pops: "D", Flags: WritesLocal, Kind: Double, general: Dstore, implicit: 3},
	Astore0:         {Name: "astore_0", Pops: "L", Flags: WritesLocal, Kind: Reference, general: Astore},
	Astore1:         {Name: "astore_1", Pops: "L", Flags: WritesLocal, Kind: Reference, general: Astore, implicit: 1},
	Astore2:         {Name: "astore_2", Pops: "L", Flags: WritesLocal, Kind: Reference, general: Astore, implicit: 2},
	Astore3:         {Name: "astore_3", Pops: "L", Flags: WritesLocal, Kind: Reference, general: Astore, implicit: 3},
	Iastore:         {Name: "iastore", Pops: "LII", Flags: CanThrow, Kind: Int},
	Lastore:         {Name: "lastore", Pops: "LIJ", Flags: CanThrow, Kind: Long},
	Fastore:         {Name: "fastore", Pops: "LIF", Flags: CanThrow, Kind: Float},
	Dastore:         {Name: "dastore", Pops: "LID", Flags: CanThrow, Kind: Double},
	Aastore:         {Name: "aastore", Pops: "LIL", Flags: CanThrow, Kind: Reference},
	Bastore:         {Name: "bastore", Pops: "LII", Flags: CanThrow, Kind: Byte},
	Castore:         {Name: "castore", Pops: "LII", Flags: CanThrow, Kind: Char},
	Sastore:         {Name: "sastore", Pops: "LII", Flags: CanThrow, Kind: Short},
	Pop:             {Name: "pop", Pops: "a", Flags: Shuffles},
	Pop2:            {Name: "pop2", Pops: "ab", Flags: Shuffles},
	Dup:             {Name: "dup", Pops: "a", Pushes: "aa", Flags: Shuffles},
	DupX1:           {Name: "dup_x1", Pops: "ab", Pushes: "bab", Flags: Shuffles},
	DupX2:           {Name: "dup_x2", Pops: "abc", Pushes: "cabc", Flags: Shuffles},
	Dup2:            {Name: "dup2", Pops: "ab", Pushes: "abab", Flags: Shuffles},
	Dup2X1:          {Name: "dup2_x1", Pops: "abc", Pushes: "bcabc", Flags: Shuffles},
	Dup2X2:          {Name: "dup2_x2", Pops: "abcd", Pushes: "cdabcd", Flags: Shuffles},
	Swap:            {Name: "swap", Pops: "ab", Pushes: "ba", Flags: Shuffles},
	Iadd:            {Name: "iadd", Pops: "II", Pushes: "I"},
	Ladd:            {Name: "ladd", Pops: "JJ", Pushes: "J"},
	Fadd:            {Name: "fadd", Pops: "FF", Pushes: "F"},
	Dadd:            {Name: "dadd", Pops: "DD", Pushes: "D"},
	Isub:            {Name: "isub", Pops: "II", Pushes: "I"},
	Lsub:            {Name: "lsub", Pops: "JJ", Pushes: "J"},
	Fsub:            {Name: "fsub", Pops: "FF", Pushes: "F"},
	Dsub:            {Name: "dsub", Pops: "DD", Pushes: "D"},
	Imul:            {Name: "imul", Pops: "II", Pushes: "I"},
	Lmul:            {Name: "lmul", Pops: "JJ", Pushes: "J"},
	Fmul:            {Name: "fmul", Pops: "FF", Pushes: "F"},
	Dmul:            {Name: "dmul", Pops: "DD", Pushes: "D"},
	Idiv:            {Name: "idiv", Pops: "II", Pushes: "I", Flags: CanThrow},
	Ldiv:            {Name: "ldiv", Pops: "JJ", Pushes: "J", Flags: CanThrow},
	Fdiv:            {Name: "fdiv", Pops: "FF", Pushes: "F"},
	Ddiv:            {Name: "ddiv", Pops: "DD", Pushes: "D"},
	Irem:            {Name: "irem", Pops: "II", Pushes: "I", Flags: CanThrow},
	Lrem:            {Name: "lrem", Pops: "JJ", Pushes: "J", Flags: CanThrow},
	Frem:            {Name: "frem", Pops: "FF", Pushes: "F"},
	Drem:            {Name: "drem", Pops: "DD", Pushes: "D"},
	Ineg:            {Name: "ineg", Pops: "I", Pushes: "I"},
	Lneg:            {Name: "lneg", Pops: "J", Pushes: "J"},
	Fneg:            {Name: "fneg", Pops: "F", Pushes: "F"},
	Dneg:            {Name: "dneg", Pops: "D", Pushes: "D"},
	Ishl:            {Name: "ishl", Pops: "II", Pushes: "I"},
	Lshl:            {Name: "lshl", Pops: "JI", Pushes: "J"},
	Ishr:            {Name: "ishr", Pops: "II", Pushes: "I"},
	Lshr:            {Name: "lshr", Pops: "JI", Pushes: "J"},
	Iushr:           {Name: "iushr", Pops: "II", Pushes: "I"},
	Lushr:           {Name: "lushr", Pops: "JI", Pushes: "J"},
	Iand:            {Name: "iand", Pops: "II", Pushes: "I"},
	Land:            {Name: "land", Pops: "JJ", Pushes: "J"},
	Ior:             {Name: "ior", Pops: "II", Pushes: "I"},
	Lor:             {Name: "lor", Pops: "JJ", Pushes: "J"},
	Ixor:            {Name: "ixor", Pops: "II", Pushes: "I"},
	Lxor:            {Name: "lxor", Pops: "JJ", Pushes: "J"},
	Iinc:            {Name: "iinc", Format: FormatIinc, Flags: ReadsLocal | WritesLocal, Kind: Int},
	I2l:             {Name: "i2l", Pops: "I", Pushes: "J"},
	I2f:             {Name: "i2f", Pops: "I", Pushes: "F"},
	I2d:             {Name: "i2d", Pops: "I", Pushes: "D"},
	L2i:             {Name: "l2i", Pops: "J", Pushes: "I"},
	L2f:             {Name: "l2f", Pops: "J", Pushes: "F"},
	L2d:             {Name: "l2d", Pops: "J", Pushes: "D"},
	F2i:             {Name: "f2i", Pops: "F", Pushes: "I"},
	F2l:             {Name: "f2l", Pops: "F", Pushes: "J"},
	F2d:             {Name: "f2d", Pops: "F", Pushes: "D"},
	D2i:             {Name: "d2i", Pops: "D", Pushes: "I"},
	D2l:             {Name: "d2l", Pops: "D", Pushes: "J"},
	D2f:             {Name: "d2f", Pops: "D", Pushes: "F"},
	I2b:             {Name: "i2b", Pops: "I", Pushes: "I"},
	I2c:             {Name: "i2c", Pops: "I", Pushes: "I"},
	I2s:             {Name: "i2s", Pops: "I", Pushes: "I"},
	Lcmp:            {Name: "lcmp", Pops: "JJ", Pushes: "I"},
	Fcmpl:           {Name: "fcmpl", Pops: "FF", Pushes: "I"},
	Fcmpg:           {Name: "fcmpg", Pops: "FF", Pushes: "I"},
	Dcmpl:           {Name: "dcmpl", Pops: "DD", Pushes: "I"},
	Dcmpg:           {Name: "dcmpg", Pops: "DD", Pushes: "I"},
	Ifeq:            {Name: "ifeq", Format: FormatBranch, Pops: "I", Flags: Branches},
	Ifne:            {Name: "ifne", Format: FormatBranch, Pops: "I", Flags: Branches},
	Iflt:            {Name: "iflt", Format: FormatBranch, Pops: "I", Flags: Branches},
	Ifge:            {Name: "ifge", Format: FormatBranch, Pops: "I", Flags: Branches},
	Ifgt:            {Name: "ifgt", Format: FormatBranch, Pops: "I", Flags: Branches},
	Ifle:            {Name: "ifle", Format: FormatBranch, Pops: "I", Flags: Branches},
	IfIcmpeq:        {Name: "if_icmpeq", Format: FormatBranch, Pops: "II", Flags: Branches},
	IfIcmpne:        {Name: "if_icmpne", Format: FormatBranch, Pops: "II", Flags: Branches},
	IfIcmplt:        {Name: "if_icmplt", Format: FormatBranch, Pops: "II", Flags: Branches},
	IfIcmpge:        {Name: "if_icmpge", Format: FormatBranch, Pops: "II", Flags: Branches},
	IfIcmpgt:        {Name: "if_icmpgt", Format: FormatBranch, Pops: "II", Flags: Branches},
	IfIcmple:        {Name: "if_icmple", Format: FormatBranch, Pops: "II", Flags: Branches},
	IfAcmpeq:        {Name: "if_acmpeq", Format: FormatBranch, Pops: "LL", Flags: Branches},
	IfAcmpne:        {Name: "if_acmpne", Format: FormatBranch, Pops: "LL", Flags: Branches},
	Goto:            {Name: "goto", Format: FormatBranch, Flags: Branches | Stops},
	Jsr:             {Name: "jsr", Format: FormatBranch, Flags: Branches | VariableStack},
	Ret:             {Name: "ret", Format: FormatLocal, Flags: Stops | ReadsLocal, Kind: Reference},
	Tableswitch:     {Name: "tableswitch", Format: FormatTableswitch, Pops: "I", Flags: Switches | Stops},
	Lookupswitch:    {Name: "lookupswitch", Format: FormatLookupswitch, Pops: "I", Flags: Switches | Stops},
	Ireturn:         {Name: "ireturn", Pops: "I", Flags: Returns | Stops | CanThrow, Kind: Int},
	Lreturn:         {Name: "lreturn", Pops: "J", Flags: Returns | Stops | CanThrow, Kind: Long},
	Freturn:         {Name: "freturn", Pops: "F", Flags: Returns | Stops | CanThrow, Kind: Float},
	Dreturn:         {Name: "dreturn", Pops: "D", Flags: Returns | Stops | CanThrow, Kind: Double},
	Areturn:         {Name: "areturn", Pops: "L", Flags: Returns | Stops | CanThrow, Kind: Reference},
	Return:          {Name: "return", Flags: Returns | Stops | CanThrow},
	Getstatic:       {Name: "getstatic", Format: FormatPool, Flags: CanThrow | VariableStack},
	Putstatic:       {Name: "putstatic", Format: FormatPool, Flags: CanThrow | VariableStack},
	Getfield:        {Name: "getfield", Format: FormatPool, Flags: CanThrow | VariableStack},
	Putfield:        {Name: "putfield", Format: FormatPool, Flags: CanThrow | VariableStack},
	Invokevirtual:   {Name: "invokevirtual", Format: FormatPool, Flags: Invokes | CanThrow | VariableStack},
	Invokespecial:   {Name: "invokespecial", Format: FormatPool, Flags: Invokes | CanThrow | VariableStack},
	Invokestatic:    {Name: "invokestatic", Format: FormatPool, Flags: Invokes | CanThrow | VariableStack},
	Invokeinterface: {Name: "invokeinterface", Format: FormatInvokeinterface, Flags: Invokes | CanThrow | VariableStack},
	Invokedynamic:   {Name: "invokedynamic", Format: FormatInvokedynamic, Flags: Invokes | CanThrow | VariableStack},
	New:             {Name: "new", Format: FormatPool, Pushes: "L", Flags: CanThrow},
	Newarray:        {Name: "newarray", Format: FormatNewarray, Pops: "I", Pushes: "L", Flags: CanThrow},
	Anewarray:       {Name: "anewarray", Format: FormatPool, Pops: "I", Pushes: "L", Flags: CanThrow},
	Arraylength:     {Name: "arraylength", Pops: "L", Pushes: "I", Flags: CanThrow},
	Athrow:          {Name: "athrow", Pops: "L", Flags: Stops | CanThrow},
	Checkcast:       {Name: "checkcast", Format: FormatPool, Pops: "L", Pushes: "L", Flags: CanThrow},
	Instanceof:      {Name: "instanceof", Format: FormatPool, Pops: "L", Pushes: "I", Flags: CanThrow},
	Monitorenter:    {Name: "monitorenter", Pops: "L", Flags: CanThrow},
	Monitorexit:     {Name: "monitorexit", Pops: "L", Flags: CanThrow},
	Wide:            {Name: "wide", Format: FormatWide},
	Multianewarray:  {Name: "multianewarray", Format: FormatMultianewarray, Flags: CanThrow | VariableStack},
	Ifnull:          {Name: "ifnull", Format: FormatBranch, Pops: "L", Flags: Branches},
	Ifnonnull:       {Name: "ifnonnull", Format: FormatBranch, Pops: "L", Flags: Branches},
	GotoW:           {Name: "goto_w", Format: FormatBranchWide, Flags: Branches | Stops, general: Goto},
	JsrW:            {Name: "jsr_w", Format: FormatBranchWide, Flags: Branches | VariableStack, general: Jsr},
}
