// Package segment cuts text into words.
//
// [Jieba] segments Chinese exactly as jieba does, and [GSE] adds traditional characters and parts of speech. [MeCab] is for
// Japanese and [Tibetan] for Tibetan. [Moses] tokenises and truecases languages that are written with spaces.
// [WordPiece] cuts any text into BERT's subwords, and [Chars] into characters.
//
// Segmenters work on one line at a time and append their result to the caller's buffer, with spaces between
// the words. Make one with its New function, unless its type says that the zero value is ready.
// Dictionaries are part of the package and cost nothing until they are used.
package segment
