package rewrite

import "go/types"

// The kinds of number, as constraints. That way one test serves for a type and for all that a type parameter can be.
var (
	floats    = constraint(types.IsFloat)
	complexes = constraint(types.IsComplex)
	integers  = constraint(types.IsInteger)
	reals     = constraint(types.IsFloat | types.IsInteger)
)

func constraint(kind types.BasicInfo) *types.Interface {
	var terms []*types.Term
	for _, basic := range types.Typ {
		if basic.Info()&kind != 0 && basic.Info()&types.IsUntyped == 0 {
			terms = append(terms, types.NewTerm(true, basic))
		}
	}
	return types.NewInterfaceType(nil, []types.Type{types.NewUnion(terms)}).Complete()
}

func always(t types.Type, kind *types.Interface) bool { return types.Satisfies(t, kind) }

// mayBeFloat reports whether t is a float, or a type parameter for real numbers that are not all integers.
func mayBeFloat(t types.Type) bool { return always(t, reals) && !always(t, integers) }
