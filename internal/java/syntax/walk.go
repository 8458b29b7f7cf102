package syntax

// Inspect calls visit for n and, if it returns true, inspects n's children in source order. n may be nil.
func Inspect(n Node, visit func(Node) bool) { visitor(visit).node(n) }

type visitor func(Node) bool

func each[N Node](v visitor, nodes []N) {
	for _, n := range nodes {
		v.node(n)
	}
}

// optional visits a child held by pointer, which as a Node would not compare equal to nil.
func optional[T any, P interface {
	*T
	Node
}](v visitor, n P) {
	if n != nil {
		v.node(n)
	}
}

func (v visitor) nodes(nodes ...Node) { each(v, nodes) }

func (v visitor) node(n Node) {
	if n == nil || !v(n) {
		return
	}
	switch n := n.(type) {
	case *File:
		optional(v, n.Package)
		each(v, n.Imports)
		each(v, n.Classes)
		optional(v, n.Module)
	case *PackageDecl:
		each(v, n.Annotations)
		v.node(n.Name)
	case *Import:
		v.node(n.Name)
	case *ModuleDecl:
		each(v, n.Mods.Annotations)
		v.node(n.Name)
		each(v, n.Directives)
	case *Directive:
		v.node(n.Name)
		each(v, n.Targets)
	case *ClassDecl:
		each(v, n.Mods.Annotations)
		each(v, n.TypeParams)
		each(v, n.Components)
		v.node(n.Extends)
		each(v, n.Implements)
		each(v, n.Permits)
		each(v, n.Constants)
		each(v, n.Members)
	case *EnumConstant:
		each(v, n.Mods.Annotations)
		v.node(n.New)
	case *TypeParam:
		each(v, n.Annotations)
		each(v, n.Bounds)
	case *VarDecl:
		each(v, n.Mods.Annotations)
		v.nodes(n.Type, n.Init)
	case *MethodDecl:
		each(v, n.Mods.Annotations)
		each(v, n.TypeParams)
		v.node(n.Result)
		optional(v, n.Receiver)
		each(v, n.Params)
		each(v, n.Throws)
		optional(v, n.Body)
		v.node(n.Default)
	case *Initializer:
		v.node(n.Body)
	case *Annotation:
		v.node(n.Type)
		each(v, n.Args)
	case *ElementValue:
		v.node(n.Value)
	case *Select:
		v.node(n.X)
	case *This:
		v.node(n.Qualifier)
	case *Super:
		v.node(n.Qualifier)
	case *ClassLit:
		v.node(n.Type)
	case *Paren:
		v.node(n.X)
	case *Index:
		v.nodes(n.X, n.Index)
	case *Call:
		v.node(n.Fun)
		each(v, n.TypeArgs)
		each(v, n.Args)
	case *ConstructorCall:
		v.node(n.Outer)
		each(v, n.TypeArgs)
		each(v, n.Args)
	case *New:
		v.node(n.Outer)
		each(v, n.TypeArgs)
		v.node(n.Type)
		each(v, n.Args)
		optional(v, n.Body)
	case *NewArray:
		v.node(n.Elem)
		for _, list := range n.Annotations {
			each(v, list)
		}
		each(v, n.Dims)
		optional(v, n.Init)
	case *ArrayInit:
		each(v, n.Elems)
	case *Unary:
		v.node(n.X)
	case *Binary:
		v.nodes(n.X, n.Y)
	case *Assign:
		v.nodes(n.Target, n.Value)
	case *Conditional:
		v.nodes(n.Cond, n.Then, n.Else)
	case *Cast:
		v.nodes(n.Type, n.X)
	case *InstanceOf:
		v.nodes(n.X, n.Type, n.Pattern)
	case *Lambda:
		each(v, n.Params)
		v.node(n.Body)
	case *MethodRef:
		v.node(n.X)
		each(v, n.TypeArgs)
	case *SwitchExpr:
		v.node(n.Selector)
		each(v, n.Cases)
	case *ArrayType:
		v.node(n.Elem)
	case *TypeApply:
		v.node(n.Type)
		each(v, n.Args)
	case *Wildcard:
		v.node(n.Bound)
	case *AnnotatedType:
		each(v, n.Annotations)
		v.node(n.Type)
	case *IntersectionType:
		each(v, n.Types)
	case *UnionType:
		each(v, n.Types)
	case *TypePattern:
		v.node(n.Var)
	case *RecordPattern:
		v.node(n.Type)
		each(v, n.Components)
	case *Block:
		each(v, n.Stmts)
	case *ExprStmt:
		v.node(n.X)
	case *Labeled:
		v.node(n.Body)
	case *If:
		v.nodes(n.Cond, n.Then, n.Else)
	case *While:
		v.nodes(n.Cond, n.Body)
	case *Do:
		v.nodes(n.Body, n.Cond)
	case *For:
		each(v, n.Init)
		v.node(n.Cond)
		each(v, n.Update)
		v.node(n.Body)
	case *ForEach:
		v.nodes(n.Var, n.X, n.Body)
	case *Switch:
		v.node(n.Selector)
		each(v, n.Cases)
	case *Case:
		each(v, n.Labels)
		v.node(n.Guard)
		each(v, n.Body)
	case *Yield:
		v.node(n.Value)
	case *Return:
		v.node(n.Value)
	case *Throw:
		v.node(n.X)
	case *Assert:
		v.nodes(n.Cond, n.Detail)
	case *Sync:
		v.nodes(n.Lock, n.Body)
	case *Try:
		each(v, n.Resources)
		v.node(n.Body)
		each(v, n.Catches)
		optional(v, n.Finally)
	case *Catch:
		v.nodes(n.Param, n.Body)
	}
}
