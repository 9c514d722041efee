package tagger

import "testing"

func TestAStoredFactTableFindsItsFactsAndFewOthers(t *testing.T) {
	const count = 2000
	factOf := func(i int) fact {
		return fact{grade: uint8(i % gradeCount), tag: uint8(i % maxTags), listed: uint8(i % listingGrades)}
	}
	var facts []keyedFact
	for i := range count {
		facts = append(facts, keyedFact{saltWord.then(key(i)), factOf(i)})
	}
	made := newFactTable(facts)
	table, strangers := openFactTable(made.sizes(), made.records, maxTags), 0
	for i := range 100 * count {
		got, ok := table.fact(saltWord.then(key(i)))
		if i < count && (!ok || got != factOf(i)) {
			t.Errorf("fact %d is %+v", i, got)
		} else if i >= count && ok {
			strangers++
		}
	}
	if strangers > 50 {
		t.Errorf("%d absent keys were found", strangers)
	}

	for name, wrong := range map[string]*factTable{
		"no buckets":       openFactTable(nil, nil, maxTags),
		"a bucket more":    openFactTable(append(made.sizes(), 0), made.records, maxTags),
		"a record less":    openFactTable(made.sizes(), made.records[recordSize:], maxTags),
		"an unknown tag":   openFactTable(made.sizes(), made.records, 1),
		"an unknown grade": openFactTable([]byte{1}, []byte{0, 0, gradeCount, 0}, maxTags),
	} {
		if wrong != nil {
			t.Errorf("a table with %s was opened", name)
		}
	}
}
