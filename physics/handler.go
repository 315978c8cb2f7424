package physics

// AnyTag stands for every shape in [Space.AddHandler].
const AnyTag = "*"

// Handler has the callbacks for contacts between shapes of two tags. They are called as those
// of the [Space] are, and before them, but with the first tag's shape as Contact.A.
type Handler struct {
	OnBegin, OnPreSolve, OnPostSolve, OnSeparate func(c *Contact)

	tagA, tagB string
}

// AddHandler returns a new handler for contacts between shapes with these two tags. Either may be
// [AnyTag]. The tags that count are those that the shapes have when their contact begins. Every handler
// that matches is called, oldest first, unless an earlier one has ended the contact.
//
//	space.AddHandler("player", "coin").OnBegin = func(c *physics.Contact) { c.B.Body().Remove() }
func (s *Space) AddHandler(tagA, tagB string) *Handler {
	h := &Handler{tagA: tagA, tagB: tagB}
	s.handlers = append(s.handlers, h)
	return h
}

func (h *Handler) matches(tagA, tagB string) bool {
	return (h.tagA == tagA || h.tagA == AnyTag) && (h.tagB == tagB || h.tagB == AnyTag)
}

// event is a moment in the life of a contact.
type event uint8

const (
	begin event = iota
	preSolve
	postSolve
	separate
)

func (h *Handler) callback(e event) func(*Contact) {
	switch e {
	case begin:
		return h.OnBegin
	case preSolve:
		return h.OnPreSolve
	case postSolve:
		return h.OnPostSolve
	default:
		return h.OnSeparate
	}
}

// notify calls the handlers that match a contact, and then the space's own callback, which may be nil.
func (s *Space) notify(c *Contact, e event, own func(*Contact)) {
	if len(s.handlers) > 0 || own != nil {
		s.callHandlers(c, e, own)
	}
}

func (s *Space) callHandlers(c *Contact, e event, own func(*Contact)) {
	// Only those that were told of a contact's beginning hear any more of it.
	count := c.handlersTold
	if e == begin {
		count = len(s.handlers)
	}
	for i, h := range s.handlers[:count] {
		if e == begin {
			c.handlersTold = i + 1
		}
		callback := h.callback(e)
		switch {
		case callback == nil:
		case h.matches(c.tagA, c.tagB):
			c.call(callback, false)
		case h.matches(c.tagB, c.tagA):
			c.call(callback, true)
		}
		if e != separate && !c.touching {
			return
		}
	}
	if e == begin {
		c.spaceTold = true
	}
	if own != nil && (e != separate || c.spaceTold) {
		c.call(own, false)
	}
}

// call calls a callback with the older shape as A or, if swapped, as B. One callback may lead to another.
func (c *Contact) call(callback func(*Contact), swapped bool) {
	if swapped == (c.A.id > c.B.id) {
		callback(c)
		return
	}
	c.swap()
	callback(c)
	c.swap()
}

func (c *Contact) swap() {
	c.A, c.B = c.B, c.A
	c.Normal = c.Normal.Neg()
	for i := range c.points {
		p := &c.points[i]
		p.onA, p.onB = p.onB, p.onA
	}
}
