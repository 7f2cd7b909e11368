// A blunted rocket nose in two dimensions, in metres. The rule sets `size`, the length of a cell at the nose.
radius = 0.1;
flank = 10 * Pi / 180;
length = 0.6;
ahead = 0.35; // the far field must stay clear of the bow shock
side = 1.2;

shoulder_x = radius * (1 - Sin(flank));
shoulder_y = radius * Cos(flank);
base_y = shoulder_y + (length - shoulder_x) * Tan(flank);

Point(1) = {0, 0, 0};
Point(2) = {radius, 0, 0};
Point(3) = {shoulder_x, shoulder_y, 0};
Point(4) = {length, base_y, 0};
Point(5) = {length, side, 0};
Point(6) = {-ahead, side, 0};
Point(7) = {-ahead, -side, 0};
Point(8) = {length, -side, 0};
Point(9) = {length, -base_y, 0};
Point(10) = {shoulder_x, -shoulder_y, 0};

Circle(1) = {1, 2, 3};
Line(2) = {3, 4};
Line(3) = {4, 5};
Line(4) = {5, 6};
Line(5) = {6, 7};
Line(6) = {7, 8};
Line(7) = {8, 9};
Line(8) = {9, 10};
Circle(9) = {10, 2, 1};
Curve Loop(1) = {1:9};
Plane Surface(1) = {1};

Physical Curve("wall") = {1, 2, 8, 9};
Physical Curve("outlet") = {3, 7};
Physical Curve("far") = {4, 5, 6};
Physical Surface("air") = {1};

// Even cells over the shock region, growing beyond it.
Field[1] = Distance;
Field[1].PointsList = {2};
Field[2] = Threshold;
Field[2].InField = 1;
Field[2].SizeMin = size;
Field[2].SizeMax = 0.08;
Field[2].DistMin = 0.33;
Field[2].DistMax = 0.8;
Background Field = 2;
Mesh.MeshSizeExtendFromBoundary = 0;
