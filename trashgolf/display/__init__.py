"""Games made fit to show: pictures of the table and sentences, with no terminal library."""
