// Package sspa synthesises Tibetan–English training pairs by semantic-syntax prealignment.
//
// A [Generator] deals terms into paired frames and varies the wording, so that every row is
// grammatical, distinct, and a function of the seed and its number alone. A [Search] lets a
// [Critic], a frozen translation model, steer the same choices. docs/sspa.md describes both.
package sspa
