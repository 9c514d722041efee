// Package subtitles reads SRT and WebVTT files, and pairs the cues of two languages by their times.
package subtitles

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/corpus/corpus/internal/format/document"
	"github.com/corpus/corpus/internal/format/lines"
)

// fileLimit is a hundred times the subtitles of a long film.
const fileLimit = 32 << 20

// Endings are those of the files that Read knows.
var Endings = []string{".srt", ".vtt"}

// Cue is a text and the time for which it is shown.
type Cue struct {
	Line       int64
	Start, End time.Duration
	Text       string
}

// styles are the tags of both formats, and the styles that SRT has from SubStation Alpha.
const styles = `</?(?:[ibuscv]|font|span|lang|ruby)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}|\{/?[ibu]\}`

const timestamp = `(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[,.:](\d{1,3}))?`

var (
	timing = regexp.MustCompile(`^` + timestamp + `\s*-->\s*` + timestamp + `(?:\s|$)`)
	style  = regexp.MustCompile(`(?i)` + styles)
	// styleOrReading also takes the reading above a character.
	styleOrReading  = regexp.MustCompile(`(?is)<rt\b[^<>]*>.*?(?:</rt>|</ruby>)|` + styles)
	upToLastReading = regexp.MustCompile(`(?is)\A.*(?:</rt>|</ruby>)`)
	lineBreak       = regexp.MustCompile(`(?i:<br\s*/?>)|\\N`)
	reference       = regexp.MustCompile(`&#?\w+;`)
)

// Read returns the cues of a file in either format, in the order of their times.
func Read(file lines.File) (cues []Cue, _ error) {
	content, err := document.ReadText(file, fileLimit)
	if err != nil {
		return nil, err
	}
	all := strings.Split(string(content), "\n")
	isVTT := strings.HasPrefix(strings.TrimSpace(all[0]), "WEBVTT")
	var timed []int // the lines that give times
	for i, line := range all {
		if line = strings.TrimSpace(line); timing.MatchString(line) {
			timed = append(timed, i)
		} else if before, _, found := strings.Cut(line, "-->"); found && strings.Contains(before, ":") && isDigit(before[0]) {
			return nil, fmt.Errorf("%s:%d: %.60q is not a pair of times, such as 00:01:02,500 --> 00:01:04,000", file.Path, i+1, line)
		}
	}
	if len(timed) == 0 && !isVTT && strings.TrimSpace(string(content)) != "" {
		return nil, fmt.Errorf("%s has no line with two times and -->, so it is neither SRT nor WebVTT", file.Path)
	}
	for k, at := range timed {
		text := all[at+1:]
		if k+1 < len(timed) {
			text = all[at+1 : timed[k+1]]
			if last := len(text) - 1; last >= 0 && !isVTT && strings.Trim(text[last], "0123456789 \t"+lines.BOM) == "" {
				text = text[:last] // the next cue's number
			}
		}
		// In WebVTT an empty line ends the cue, and notes or the next cue's name may follow. In SRT it is a slip.
		if empty := slices.Index(text, ""); isVTT && empty >= 0 {
			text = text[:empty]
		}
		times := timing.FindStringSubmatch(strings.TrimSpace(all[at]))
		cues = append(cues, Cue{int64(at + 1), parseTime(times[1:5]), parseTime(times[5:9]), plainText(text)})
	}
	slices.SortStableFunc(cues, func(a, b Cue) int { return cmp.Compare(a.Start, b.Start) })
	return cues, nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func parseTime(fields []string) (total time.Duration) {
	fields[3] = (fields[3] + "000")[:3]
	for i, unit := range []time.Duration{time.Hour, time.Minute, time.Second, time.Millisecond} {
		n, _ := strconv.Atoi(fields[i])
		total += time.Duration(n) * unit
	}
	return total
}

func plainText(cueLines []string) string {
	text := lineBreak.ReplaceAllString(strings.Join(cueLines, "\n"), "\n")
	// Past the last reading's end, each <rt> would search the rest of the cue in vain.
	closed := upToLastReading.FindString(text)
	text = styleOrReading.ReplaceAllString(closed, "") + style.ReplaceAllString(text[len(closed):], "")
	text = strings.NewReplacer("&lrm;", "", "&rlm;", "").Replace(text)
	return join(strings.Split(reference.ReplaceAllStringFunc(text, html.UnescapeString), "\n"))
}

// join makes one line of several.
func join(texts []string) string {
	var joined []byte
	for _, text := range texts {
		if text = strings.TrimSpace(text); text != "" && len(joined) > 0 && !document.JoinsWithoutSpace(joined, []byte(text)) {
			joined = append(joined, ' ')
		}
		joined = append(joined, text...)
	}
	return string(joined)
}
