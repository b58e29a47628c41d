package python

// nameTable holds each name's bindings, in source order. For the few names of most scopes it is quicker than a map.
type nameTable struct {
	entries []nameEntry
	// positions indexes entries once there are more than maxSearchedNames.
	positions map[string]int
}

type nameEntry struct {
	name     string
	bindings []*binding
}

const maxSearchedNames = 24

func (t *nameTable) find(name string) *nameEntry {
	if t.positions != nil {
		if i, ok := t.positions[name]; ok {
			return &t.entries[i]
		}
		return nil
	}
	for i := range t.entries {
		if t.entries[i].name == name {
			return &t.entries[i]
		}
	}
	return nil
}

func (t *nameTable) of(name string) []*binding {
	if entry := t.find(name); entry != nil {
		return entry.bindings
	}
	return nil
}

func (t *nameTable) add(name string, b *binding) {
	if entry := t.find(name); entry != nil {
		entry.bindings = append(entry.bindings, b)
		return
	}
	t.entries = append(t.entries, nameEntry{name, []*binding{b}})
	if t.positions != nil {
		t.positions[name] = len(t.entries) - 1
	} else if len(t.entries) > maxSearchedNames {
		t.positions = make(map[string]int, cap(t.entries))
		for i, entry := range t.entries {
			t.positions[entry.name] = i
		}
	}
}
