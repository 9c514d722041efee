package subtitles

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/corpus/corpus/internal/format/lines"
	"github.com/corpus/corpus/internal/testkit"
)

func read(t *testing.T, content string) ([]Cue, error) {
	return Read(lines.File{Path: testkit.Write(t, t.TempDir(), "in", content)})
}

func TestCues(t *testing.T) {
	for content, want := range map[string]string{
		"\ufeff1\r\n00:00:01,500 --> 00:00:03,000 X1:5\r\n{\\an8}<i>Moss &amp; 1 < 2\r\n<font color=\"red\">grows</font></i>\r\n\r\n" +
			"2\r\n0:00:04.5 --> 0:00:05.25\r\n1984\r\n3\r\n01:00:00,000-->01:00:01,000\r\n苔藓\r\n\r\n生长": //
		"[{2 1.5s 3s Moss & 1 < 2 grows} {7 4.5s 5.25s 1984} {10 1h0m0s 1h0m1s 苔藓生长}]",
		"WEBVTT - title\n\nSTYLE\n::cue { color: red }\n\nlater\n00:09.000 --> 00:10.000 line:0\n \n" +
			"<v.loud Ann>A<00:09.500><c> b</c> &lt;i&gt;\n\n" +
			"NOTE no text\n\n00:01.000 --> 00:02.000\n<ruby>苔<rt>こけ</rt></ruby>\n\n00:03.000 --> 00:04.000\n\nNOTE none\n": //
		"[{13 1s 2s 苔} {16 3s 4s } {7 9s 10s A b <i>}]",
		"00:01.000 --> 00:02.000\n<ruby>a<RT>b</RUBY><i>c<rt>d</i>": "[{1 1s 2s ac<rt>d}]",
		"WEBVTT\n": "[]",
	} {
		if cues, err := read(t, content); fmt.Sprint(cues) != want || err != nil {
			t.Errorf("got  %v, %v\nwant %s", cues, err, want)
		}
	}
	for content, want := range map[string]string{"1\n00:00:01,000 --> 00:0x\nA\n": "in:2: ", "Just text.\n": "neither SRT nor WebVTT"} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestGroups(t *testing.T) {
	cue := func(start, end float64, text string) Cue {
		return Cue{Start: time.Duration(start * 1e9), End: time.Duration(end * 1e9), Text: text}
	}
	groups, _ := Pair(
		[]Cue{cue(1, 3, "a"), cue(3, 5, "b"), cue(6, 10, "c d"), cue(12, 13, "e"), cue(14, 15, ""), cue(20, 30, "f")},
		[]Cue{cue(1.3, 3.3, "A"), cue(3.3, 5, "B"), cue(6, 8, "C"), cue(8, 10, "D"), cue(16, 17, "X"), cue(21, 22, "Y")}, 0.5)
	var got []string
	for _, g := range groups {
		got = append(got, g.Cues[0].Text+"/"+g.Cues[1].Text+"/"+g.Reason)
	}
	if got, want := strings.Join(got, "|"), "//no_text|a/A/|b/B/|c d/C D/|e//unpaired|/X/unpaired|f/Y/out_of_step"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// film returns the subtitles that one person would make of a story: some lines left out, some joined, and each time a little off.
func film(story, person uint64, length int, move func(time.Duration) time.Duration) (cues []Cue) {
	speech, hand := rand.New(rand.NewPCG(story, 0)), rand.New(rand.NewPCG(story, person))
	seconds := func(x float64) time.Duration { return time.Duration(x * 1e9) }
	at := 200 * time.Second
	for i := range length {
		start := at + seconds(0.1+speech.ExpFloat64()*1.5)
		at = start + seconds(1+3*speech.Float64())
		cue := Cue{Start: move(start) + seconds(hand.NormFloat64()*0.12), End: move(at) + seconds(hand.NormFloat64()*0.2), Text: fmt.Sprint(i)}
		switch choice, last := hand.Float64(), len(cues)-1; {
		case choice < 0.03:
		case choice < 0.25 && last >= 0 && cue.Start-cues[last].End < time.Second:
			cues[last].End, cues[last].Text = cue.End, cues[last].Text+" "+cue.Text
		default:
			cues = append(cues, cue)
		}
	}
	return cues
}

func unmoved(t time.Duration) time.Duration { return t }

func TestAnotherReleaseIsBroughtIntoStep(t *testing.T) {
	for name, move := range map[string]func(time.Duration) time.Duration{
		"none":       unmoved,
		"offset":     func(t time.Duration) time.Duration { return t - 12340*time.Millisecond },
		"frame rate": func(t time.Duration) time.Duration { return scale(t, 23.976/25) + 3*time.Second },
		"cuts":       func(t time.Duration) time.Duration { return t + t/(10*time.Minute)*7*time.Second },
	} {
		right, pairs, cues := 0, 0, 0
		for story := range uint64(5) {
			first := film(story, 1, 600, unmoved)
			groups, timing := Pair(first, film(story, 2, 600, move), 0.5)
			if timing != (Timing{Shifted: name != "none"}) {
				t.Errorf("%s: %+v", name, timing)
			}
			for _, g := range groups {
				if g.Reason == "" {
					if pairs++; g.Cues[0].Text == g.Cues[1].Text {
						right++
					}
				}
			}
			cues += len(first)
		}
		if t.Logf("%s: %d of %d pairs are right, from %d cues", name, right, pairs, cues); right*100 < pairs*97 || right*100 < cues*80 {
			t.Fail()
		}
	}
}

func TestAnotherFilmGivesNoPairs(t *testing.T) {
	for story := range uint64(12) {
		length := 60 << (story % 5)
		if _, timing := Pair(film(story, 1, length, unmoved), film(story+100, 2, length, unmoved), 0.5); !timing.Unrelated {
			t.Errorf("two films of %d cues were taken for one", length)
		}
		if _, timing := Pair(film(story, 1, length/2, unmoved), film(story, 2, length/2, unmoved), 0.5); timing.Unrelated {
			t.Errorf("one film of %d cues was taken for two", length/2)
		}
	}
}
