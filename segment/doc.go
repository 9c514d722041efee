// Package segment cuts text into words.
//
// [Jieba] segments Chinese exactly as jieba does. The other segmenters each name the tool or the rules that they follow.
//
// Segmenters work on one line at a time and append their result to the caller's buffer, with spaces between
// the words. Dictionaries are part of the package and cost nothing until they are used.
package segment
