package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"os/exec"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/lang/tagger"
	"github.com/corpus/corpus/tibetan"
)

// compare scores the tagger and its peers on the same text.
func (e *evaluation) compare(f *fold) (row, error) {
	known := map[string]bool{}
	for _, sentence := range f.train {
		for _, token := range sentence {
			known[tibetan.Trim(token.Form)] = true
		}
	}
	var ours, longest tagger.Score
	t, unseen := f.tagger.NewTagger(), 0
	for _, sentence := range f.test {
		text, gold := sentence.Spell(nil, nil, false)
		ours.Add(t.Tag(nil, text, nil), gold)
		longest.Add(longestMatch(text, known), gold)
		for _, token := range sentence {
			if !known[tibetan.Trim(token.Form)] {
				unseen++
			}
		}
	}
	botok, err := e.botok(f.test)
	return row{ours.Words.F1(), ours.POS.F1(), ours.Case.F1(), float64(unseen) / float64(ours.Words.Gold), longest.Words.F1(), botok}, err
}

// longestMatch takes the longest known word at each place, or else one syllable.
// Like the tagger, it may part a joined particle from its host.
func longestMatch(text []byte, known map[string]bool) (words []tagger.Word) {
	var scan tagger.Scan
	scan.Read(text)
	for _, pieces := range scan.Clauses {
		for len(pieces) > 0 {
			length := 1
			for length < len(pieces) && pieces[length].Kind == tagger.Joined {
				length++
			}
			for i, piece := range pieces {
				if pieces[0].Kind != tagger.Joined && known[string(text[pieces[0].Start:piece.End])] {
					length = i + 1
				}
			}
			words = append(words, tagger.Word{Start: pieces[0].Start, End: pieces[length-1].Stop})
			pieces = pieces[length:]
		}
	}
	return words
}

// botok returns botok's word F1, or NaN if there is no Python to run it.
func (e *evaluation) botok(test []tagger.Sentence) (float64, error) {
	if e.python == "" {
		return math.NaN(), nil
	}
	var input []byte
	for _, sentence := range test {
		input, _ = sentence.Spell(input, nil, false)
		input = append(input, '\n')
	}
	folder, err := os.MkdirTemp("", "botok")
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	command := exec.Command(e.python, "bench/tibetan/botok_words.py", e.wordList(), folder)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		return 0, fmt.Errorf("botok: %w", err)
	}
	segmented := bytes.Split(bytes.TrimSuffix(output, []byte("\n")), []byte("\n"))
	if len(segmented) != len(test) {
		return 0, fmt.Errorf("botok gave %d lines for %d", len(segmented), len(test))
	}
	var score tagger.Score
	for i, sentence := range test {
		text, gold := sentence.Spell(nil, nil, false)
		score.Add(locate(text, segmented[i]), gold)
	}
	return score.Words.F1(), nil
}

// locate finds the bounds in text of the words of a segmented line, punctuation aside.
func locate(text, segmented []byte) (words []tagger.Word) {
	at := 0
	for word := range bytes.FieldsSeq(segmented) {
		if offset := bytes.Index(text[at:], word); offset >= 0 {
			at += offset + len(word)
			if bytes.ContainsFunc(word, tibetan.IsLetter) {
				words = append(words, tagger.Word{Start: at - len(word), End: at})
			}
		}
	}
	return words
}

func readWordList(path string) ([]string, error) {
	text, err := lines.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return tagger.ReadWordList(bytes.NewReader(text))
}
