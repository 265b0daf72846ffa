"""The coach: what each choice was worth, judged from what its player could see."""
