import NotesService

await notes.run()
