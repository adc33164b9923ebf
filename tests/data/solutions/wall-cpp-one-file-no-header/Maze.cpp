// everything is in this one file, couldnt get the project to link with the .h
#include <bits/stdc++.h>
using namespace std;
typedef pair<int,int> pii;

enum Direction {DOWN, LEFT, UP, RIGHT};
int mazeWidth, mazeHeight;
string s;

void TurnRight(Direction& h){int x=h; x++; if(x>3)x=0; h=(Direction)x;}
void TurnLeft(Direction& h){int x=h; x--; if(x<0)x=3; h=(Direction)x;}
void WheresAhead(int p, Direction h, int& a){
    a = p + (h==DOWN)*mazeWidth - (h==UP)*mazeWidth + (h==RIGHT) - (h==LEFT);
}
void MoveForward(int& p, Direction h){WheresAhead(p,h,p);}

bool LoadMaze(const char f[]){
    ifstream in(f);
    if(!in) return false;
    in>>mazeWidth>>mazeHeight;
    s="";
    string line;
    while(getline(in,line))
        for(unsigned char c:line) if(!isspace(c)) s+=c;
    return true;
}

bool go(int p, Direction h){
    int q; WheresAhead(p,h,q);
    if(q<0||q>=(int)s.size()) return 0;
    if(h%2==1 && q/mazeWidth!=p/mazeWidth) return 0;
    return s[q]!='#';
}

void SolveMaze(){
    int p=0, tot=0;
    while(s[p]=='#')p++;
    Direction h=DOWN;
    list<pii> ans; // (row,col)
    while(true){
        tot++;
        pii cur={p/mazeWidth,p%mazeWidth};
        // a 0 char is a breadcrumb = this cell is in ans already
        if(s[p]!=0){ s[p]=0; ans.push_back(cur); }
        while(ans.back()!=cur){
            s[ans.back().first*mazeWidth+ans.back().second]='.';
            ans.pop_back();
        }
        //cout<<"debug "<<p<<" "<<h<<endl;
        if(cur.first==mazeHeight-1) break;
        TurnRight(h);
        if(go(p,h)){MoveForward(p,h); continue;}
        TurnLeft(h); // turn back
        if(go(p,h)) MoveForward(p,h);
        else TurnLeft(h);
    }
    for(auto x:ans) cout<<"Current position: ("<<x.first<<","<<x.second<<")"<<'\n';
    cout<<"total steps:"<<tot<<'\n';
    cout<<"directory steps:"<<ans.size()<<'\n';
    cout<<"Maze solved"<<endl;
    string().swap(s);
}

int main(){
    string f;
    cout<<"Maze File: ";
    cin>>f;
    if(!LoadMaze(f.c_str())){cout<<"no such file"<<endl; return 1;}
    SolveMaze();
}
