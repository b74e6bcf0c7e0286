"""The words of pages, booklets, puzzle sheets and `play`, in English or in French."""
