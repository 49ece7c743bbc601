questions: {}
