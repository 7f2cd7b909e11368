"""From raw files to `NodeData` or `MoleculeData`. `lgi.datasets.preparation` lists the readers."""
