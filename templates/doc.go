// Package templates reads paired Tibetan–English sentence frames and fills them with terms.
//
// A [Frame] has one [Shape] for each way of leaving out its optional parts and sizing its lists.
// A [Sentence] is a shape with a choice at each open position. Both languages are written from
// those choices alone, so they cannot drift apart: Tibetan particles agree with the syllable before
// them, and English articles and verbs with their terms. docs/frames.md describes the notation.
package templates
