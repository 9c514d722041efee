// Package allot works out how many rows, and which groups of them, go where.
package allot

import (
	"cmp"
	"math"
	"slices"
)

// Proportionally divides a whole number by weights, giving what is left over to the largest remainders.
func Proportionally(total int64, weights []float64) []int64 {
	sum := 0.0
	for _, weight := range weights {
		sum += weight
	}
	shares, remainders, order := make([]int64, len(weights)), make([]float64, len(weights)), make([]int, len(weights))
	left := total
	for i, weight := range weights {
		whole, remainder := math.Modf(float64(total) * weight / sum)
		shares[i], remainders[i], order[i] = int64(whole), remainder, i
		left -= shares[i]
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(remainders[b], remainders[a]) })
	for _, i := range order[:min(max(left, 0), int64(len(order)))] {
		shares[i]++
	}
	return shares
}

// Quota is what one split asks for.
type Quota struct {
	Rows int64
	// Exact says that the user gave a count, which is met even if part of a group must be dropped. A share is only neared.
	Exact bool
}

// Dealer gives groups of rows, which must not be parted, to quotas. It sees the groups twice, in the same order:
// a rehearsal finds the gaps that no group fits, and the deal fills those from groups that would be left over.
type Dealer struct {
	quotas []Quota
	room   []int64
	gaps   []int64
}

// NewDealer starts the rehearsal.
func NewDealer(quotas []Quota) *Dealer {
	d := &Dealer{quotas: quotas, gaps: make([]int64, len(quotas))}
	d.restart()
	return d
}

func (d *Dealer) restart() {
	d.room = d.room[:0]
	for _, quota := range d.quotas {
		d.room = append(d.room, quota.Rows)
	}
}

// EndRehearsal starts the deal.
func (d *Dealer) EndRehearsal() {
	for i, quota := range d.quotas {
		if quota.Exact || d.room[i] == quota.Rows {
			d.gaps[i] = d.room[i]
		}
	}
	d.restart()
}

// Deal returns the quota that a group goes to, or -1 if it is left over, and how many of its rows that quota takes.
func (d *Dealer) Deal(size int64) (quota int, taken int64) {
	for i := range d.quotas {
		if size <= d.room[i] {
			d.room[i] -= size
			return i, size
		}
	}
	for i, gap := range d.gaps {
		if gap > 0 {
			if d.gaps[i] = max(gap-size, 0); d.quotas[i].Exact {
				return i, min(size, gap)
			}
			d.gaps[i] = 0
			return i, size
		}
	}
	return -1, size
}

// Unmet returns a quota that the deal could not fill, or -1.
func (d *Dealer) Unmet() int {
	return slices.IndexFunc(d.gaps, func(gap int64) bool { return gap > 0 })
}
