"""TEI and its relatives: with words marked up already, or as running text that gets its markup from us.

`reader` has these steps: `reading_order` decides what is read, and `passages` cuts that where no sentence runs on.
`tokenised` or `untokenised` then makes blocks, which can be written back in place.

`writer` makes new TEI from any input.
"""
