// Package score judges translations against references: BLEU, chrF and TER as sacreBLEU 2.6.0 computes them,
// multi-bleu's BLEU, METEOR without synonyms, and terminology accuracy.
//
// [Measure] reduces each segment to a few numbers that add up. The corpus score, sentence scores, scores of
// groups, [Bootstrap] and [PairedTTest] are all computed from those, so the text is read once.
package score
