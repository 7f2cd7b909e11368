"""What a run is: its settings, its id, the arrays that it reads and the record that it leaves."""
