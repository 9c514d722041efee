// Package tibetan knows how Tibetan is spelt: Unicode normalisation, syllables
// and their suffixes, the agreement of particles set out in the Sum cu pa,
// tsek and shad, and Wylie transliteration.
//
// A particle's form depends on the syllable before it. Compute a word's
// [Ending] once with [EndingOf]; [Family.After] and [Family.Accepted] are then
// table look-ups. Apart from the normalisers, functions expect normalised text.
package tibetan
