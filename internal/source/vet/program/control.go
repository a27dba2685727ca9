package program

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// deciders returns, by a block's index, the blocks whose branches decide whether it runs. A way that can only end in a
// panic is no alternative to the others.
func deciders(fn *ssa.Function) [][]*ssa.BasicBlock {
	after := postDominators(fn)
	decided := make([][]*ssa.BasicBlock, len(fn.Blocks))
	for _, block := range fn.Blocks {
		if _, ends := after[block]; !ends {
			decided[block.Index] = block.Preds
			continue
		}
		for _, next := range block.Succs {
			for _, ends := after[next]; ends && next != nil && next != after[block]; next = after[next] {
				decided[next.Index] = append(decided[next.Index], block)
			}
		}
	}
	return decided
}

// postDominators returns for each block the first that must run after it, or nil. It leaves out those that can only
// end in a panic. The method is that of Cooper, Harvey and Kennedy, with nil for the function's end.
func postDominators(fn *ssa.Function) map[*ssa.BasicBlock]*ssa.BasicBlock {
	var order []*ssa.BasicBlock
	number, exits := map[*ssa.BasicBlock]int{nil: len(fn.Blocks)}, map[*ssa.BasicBlock]bool{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if _, seen := number[block]; !seen {
			number[block] = 0
			for _, before := range block.Preds {
				visit(before)
			}
			number[block], order = len(order), append(order, block)
		}
	}
	for _, block := range fn.Blocks {
		if _, returns := block.Instrs[len(block.Instrs)-1].(*ssa.Return); returns {
			exits[block] = true
			visit(block)
		}
	}
	// Each turn of an endless loop counts as an end.
	for _, block := range fn.Blocks {
		if _, returns := number[block]; !returns {
			exits[block] = slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool { return next.Dominates(block) })
		}
	}
	for _, block := range fn.Blocks {
		if exits[block] {
			visit(block)
		}
	}

	after := map[*ssa.BasicBlock]*ssa.BasicBlock{}
	for changed := true; changed; {
		changed = false
		for _, block := range slices.Backward(order) {
			var common *ssa.BasicBlock
			found := exits[block]
			for _, next := range block.Succs {
				if _, known := after[next]; !known {
					continue
				}
				if !found {
					common, found = next, true
				}
				for common != next {
					if number[common] < number[next] {
						common = after[common]
					} else {
						next = after[next]
					}
				}
			}
			if old, known := after[block]; !known || old != common {
				after[block], changed = common, true
			}
		}
	}
	return after
}

// region returns a block from which several ways lead to a phi, if each of them brings the same value. Which of them is
// taken then does not count, as when a loop ends in an if. Otherwise it returns nil.
func region(phi *ssa.Phi, value ssa.Value) *ssa.BasicBlock {
	preds := phi.Block().Preds
	start := preds[slices.Index(phi.Edges, value)]
	for i, pred := range preds {
		for phi.Edges[i] == value && !start.Dominates(pred) {
			start = start.Idom()
		}
	}
	ways := 0
	for i, pred := range preds {
		if phi.Edges[i] == value {
			ways++
		} else if start.Dominates(pred) {
			return nil
		}
	}
	if ways < 2 {
		return nil
	}
	return start
}
